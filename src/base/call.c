#include "base/call.h"

#include <pthread.h>

unsigned call_mode = CALL_CLOSED;
THREAD_LOCAL struct call *call_current;

static pthread_mutex_t library_lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
static const struct call_observer *call_observer;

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
    call_observer = observer;
    call_mode |= CALL_OBSERVED;
}

void call_begin_slowly(struct call *call)
{
    if (!call->outer)
        call_lock();
    if (call_observer && !call->local)
        call_observer->enter(call);
}

void call_end_slowly(struct call *call)
{
    if (call_observer && !call->local)
        call_observer->leave(call);
    if (!call->outer)
        call_unlock();
}
