#include "base/call.h"

#include <pthread.h>

#include "base/diag.h"

unsigned call_mode = CALL_CLOSED;
THREAD_LOCAL struct call *call_current;

static pthread_mutex_t library_lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static const struct call_observer *observers[4];
static size_t observer_count;

void call_lock(void)
{
    if (call_mode & CALL_THREADED)
        pthread_mutex_lock(&library_lock);
}

void call_unlock(void)
{
    if (call_mode & CALL_THREADED)
        pthread_mutex_unlock(&library_lock);
}

void call_allow_threads(void)
{
    call_mode |= CALL_THREADED;
    call_lock();
}

void call_observe(const struct call_observer *observer)
{
    if (observer_count == COUNT_OF(observers))
        diag_die("too many observers");
    observers[observer_count++] = observer;
    call_mode |= CALL_OBSERVED;
}

void call_begin_slowly(struct call *call)
{
    if (!call->outer)
        call_lock();
    for (size_t i = 0; i < observer_count && !call->local; i++)
        if (observers[i]->enter)
            observers[i]->enter(call);
}

void call_end_slowly(struct call *call)
{
    for (size_t i = 0; i < observer_count && !call->local; i++)
        if (observers[i]->leave)
            observers[i]->leave(call);
    if (!call->outer)
        call_unlock();
}
