/*
 * How the core tells observers (the checker, lazy mode, the profile, the trace) what it does.
 *
 * An event comes under the library lock, within the call that `call_current` names, and only for
 * calls that passed their checks. A "before" event precedes anything that another rank could see,
 * and an "after" event follows every wait, so that observers can pass clocks from one to the other.
 */
#ifndef ORIEL_OBJECT_EVENT_H
#define ORIEL_OBJECT_EVENT_H

#include "base/call.h"

#define EVENT_ALL_RANKS (-1)

enum event_kind {
    EVENT_AFTER_CREATE, /* collective; `detail` is the struct comm */
    EVENT_BEFORE_FREE,
    EVENT_AFTER_FREE,    /* all ranks have called MPI_Win_free; the window still exists */
    EVENT_ATTACH,        /* before; `detail` is the struct region */
    EVENT_DETACH,        /* likewise */
    EVENT_OPERATION,     /* `detail` is the struct operation; an observer may set its `held` */
    EVENT_OPERATION_END, /* unless it was held */
    EVENT_BEFORE_FENCE,  /* with `assertions` */
    EVENT_AFTER_FENCE,
    EVENT_POST,     /* before, with `assertions`; `detail` is the struct group */
    EVENT_START,    /* with `assertions`; `detail` is the struct group */
    EVENT_POSTED,   /* after the post of `rank` arrived, ahead of the first operation on it */
    EVENT_COMPLETE, /* before; `detail` is the struct group */
    EVENT_WAIT,     /* after, also for a test that succeeds; `detail` is the struct group */
    EVENT_LOCK,     /* after, with `rank`, `assertions`, `exclusive` and `contended` */
    EVENT_UNLOCK,   /* before, with `rank`, `assertions` and `exclusive` as when it was taken */
    EVENT_FLUSH,    /* with `rank` */
    EVENT_FLUSH_LOCAL,
    EVENT_SYNC,
};

struct event {
    enum event_kind kind;
    struct window *window;
    int rank; /* in the window, or EVENT_ALL_RANKS */
    int assertions;
    bool exclusive;
    bool contended;
    void *detail;
};

/* Observers hear of an event in the order in which they were added, which is during MPI_Init. */
void event_observe(void (*observer)(const struct event *event));
void event_send(const struct event *event);

/* Takes the kind and then members of struct event. With no observer it costs one test. */
#define EVENT(kind_, ...)                                              \
    do {                                                               \
        if (UNLIKELY(call_mode & CALL_OBSERVED))                       \
            event_send(&(struct event){.kind = (kind_), __VA_ARGS__}); \
    } while (0)

#endif
