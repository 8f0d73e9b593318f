/*
 * The library call that a thread is in, and the one lock that makes calls safe among threads.
 *
 * When `call_mode` has CALL_THREADED, a call holds the library lock from beginning to end, except
 * while it waits. So the layers need no locks of their own, and only the RMA fast paths, which
 * take none, run beside them. Calls nest when a user's callback calls the library.
 */
#ifndef ORIEL_BASE_CALL_H
#define ORIEL_BASE_CALL_H

#include "base/compiler.h"

struct call {
    const char *name;   /* "MPI_Put" */
    const void *site;   /* where it returns to, in the user's program */
    void *subject;      /* the object whose error handler applies, once known */
    struct call *outer; /* the call whose callback made this one */
    bool local;         /* a timer or local query, which observers pass over */
};

enum call_mode {
    CALL_CLOSED = 1,   /* before initialisation or after finalisation */
    CALL_THREADED = 2, /* several threads may call at once */
    CALL_OBSERVED = 4, /* there are observers of calls or events */
};

/* Zero in the common case, so that a fast path needs one test. */
INTERNAL unsigned call_mode;
INTERNAL THREAD_LOCAL struct call *call_current;

/* Told of every call that is not local, under the library lock, in the order of adding. */
struct call_observer {
    void (*enter)(const struct call *call);
    void (*leave)(const struct call *call);
};
void call_observe(const struct call_observer *observer);

void call_begin_slowly(struct call *call);
void call_end_slowly(struct call *call);

static inline void call_begin(struct call *call)
{
    call->outer = call_current;
    call_current = call;
    if (UNLIKELY(call_mode))
        call_begin_slowly(call);
}

static inline void call_end(void)
{
    struct call *call = call_current;
    if (UNLIKELY(call_mode))
        call_end_slowly(call);
    call_current = call->outer;
}

/* Turns the library lock on, from within a call of the only calling thread. */
void call_allow_threads(void);

/* Let other threads into the library, and shut them out again. No effect without threads. */
void call_unlock(void);
void call_lock(void);

#endif
