/* Sites: a place in one rank's program and what it does there. They never change or go away. */
#ifndef ORIEL_CHECK_SITE_H
#define ORIEL_CHECK_SITE_H

#include "observe/heap.h"

enum use {
    USE_NONE, /* a call that a finding may name */
    USE_LOAD, /* these two include the buffers of calls other than RMA */
    USE_STORE,
    USE_ORIGIN, /* an operation's buffer that it reads */
    USE_RESULT, /* one that it fills */
    USE_GET,    /* these three are at the target */
    USE_PUT,
    USE_ATOMIC,
    USE_SHARED_LOCK, /* epochs count as accesses too, to a byte that stands for their target */
    USE_EXCLUSIVE_LOCK,
    USE_EXPOSURE,
};

enum trait_flag {
    TRAIT_OUTSIDE = 1,   /* a buffer in no window, which matters only until it is complete */
    TRAIT_REQUESTED = 2, /* a request-based operation */
    TRAIT_UNORDERED = 4, /* an accumulate on a window that has given up some ordering */
    TRAIT_UNCHECKED = 8, /* a lock with MPI_MODE_NOCHECK */
};

struct traits {
    uint8_t use;
    uint8_t access; /* enum access: the kind of epoch that an operation is in */
    uint8_t flags;
    uint8_t size;  /* of an accumulate's elements */
    uint16_t type; /* their predefined handle */
    uint16_t op;   /* its handle; 0 for compare-and-swap */
};

struct site {
    struct traits traits;
    int rank;        /* in the job */
    uint32_t module; /* the path of the executable or library, in the heap */
    uintptr_t offset;
    char call[40]; /* empty for a load or a store */
};

/* The heap reference of the site that returns to `pc`. `call` is a literal, or NULL. */
uint32_t site_find(const void *pc, const char *call, struct traits traits);

/* The site of the current MPI call. */
static inline uint32_t site_of_call(struct traits traits)
{
    return site_find(call_current->site, call_current->name, traits);
}

static inline uint32_t site_here(void)
{
    return site_of_call((struct traits){.use = USE_NONE});
}

static inline const struct site *site_at(uint32_t reference)
{
    return heap_at(reference);
}

/* "file.c:12", or "program+0x1234" without line information. Any rank may ask. */
void site_locate(const struct site *site, char *text, size_t size);

#endif
