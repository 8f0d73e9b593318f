/* Sets of address ranges that may overlap, each with an age. NULL is the empty set. */
#ifndef ORIEL_OBSERVE_LAZY_SPAN_H
#define ORIEL_OBSERVE_LAZY_SPAN_H

#include "base/compiler.h"

struct span {
    uintptr_t low, high; /* `high` is past the end */
    uint64_t serial;     /* older spans have lower ones */
    void *owner;

    struct span *children[2];
    uintptr_t highest; /* `high` in this subtree */
    uint64_t oldest;   /* `serial` in this subtree */
};

/* Both return the new set. */
struct span *span_add(struct span *set, struct span *span);
struct span *span_remove(struct span *set, struct span *span);

/* Any member that overlaps `span` and is older, or NULL. */
struct span *span_find_older(struct span *set, const struct span *span);

#endif
