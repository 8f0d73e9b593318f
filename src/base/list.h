/* Circular doubly linked lists. The head is a link of its own, and members embed theirs. */
#ifndef ORIEL_BASE_LIST_H
#define ORIEL_BASE_LIST_H

#include "base/compiler.h"

struct link {
    struct link *next;
    struct link *previous;
};

#define LIST_EMPTY_AT(head) \
    {                       \
        &(head), &(head)    \
    }

/* The body must not remove `link` unless it also leaves the loop. */
#define LIST_EACH(link_, head) \
    for (struct link *link_ = (head)->next; link_ != (head); link_ = link_->next)

static inline void list_init(struct link *head)
{
    head->next = head->previous = head;
}

static inline bool list_is_empty(const struct link *head)
{
    return head->next == head;
}

static inline void list_insert_before(struct link *place, struct link *link)
{
    link->next = place;
    link->previous = place->previous;
    place->previous->next = link;
    place->previous = link;
}

static inline void list_append(struct link *head, struct link *link)
{
    list_insert_before(head, link);
}

static inline void list_remove(struct link *link)
{
    link->previous->next = link->next;
    link->next->previous = link->previous;
}

#endif
