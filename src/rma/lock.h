/* Passive-target epochs. Inline, since a lock, a put and an unlock take only some nanoseconds. */
#ifndef ORIEL_RMA_LOCK_H
#define ORIEL_RMA_LOCK_H

#include "rma/epoch.h"
#include "rma/lock_wait.h"
#include "rma/lock_word.h"

ALWAYS_INLINE void lock_acquire(struct window *window, int rank, struct hold *hold, bool exclusive,
                                int assertions)
{
    *hold = (struct hold){exclusive, assertions & MPI_MODE_NOCHECK};
    bool contended = !hold->unchecked && !lock_word_try(window, rank, exclusive);
    if (UNLIKELY(contended))
        lock_wait(window, rank, exclusive);
    EVENT(EVENT_LOCK, window, rank, assertions, .exclusive = exclusive, .contended = contended);
}

ALWAYS_INLINE void lock_let_go(struct window *window, int rank, struct hold hold)
{
    if (UNLIKELY(hold.unchecked))
        fence_full();
    else
        lock_word_release(window, rank, hold.exclusive);
}

ALWAYS_INLINE void lock_release(struct window *window, int rank, struct hold hold)
{
    EVENT(EVENT_UNLOCK, window, rank, hold.unchecked ? MPI_MODE_NOCHECK : 0,
          .exclusive = hold.exclusive);
    lock_let_go(window, rank, hold);
}

/* Programs poll a flag by lock, get and unlock, so an unlock makes progress as a flush does. */
ALWAYS_INLINE void lock_poll(void)
{
    if (UNLIKELY(wait_poll_due()))
        wait_poll();
}

ALWAYS_INLINE void lock_count(struct window *window, uint32_t change)
{
    if (UNLIKELY(call_mode & CALL_THREADED))
        fetch_add(&window->locks, change);
    else
        window->locks += change;
}

ALWAYS_INLINE void lock_open_epoch(struct window *window, struct target *target)
{
    lock_count(window, 1);
    store_relaxed(&target->epoch, EPOCH_PASSIVE);
}

ALWAYS_INLINE void lock_close_epoch(struct window *window, struct target *target)
{
    store_relaxed(&target->epoch, 0);
    lock_count(window, UINT32_MAX);
}

/*
 * The fast paths, which return whether they did it. They need no library lock: the program orders
 * the calls on one target, and those on different targets share only `locks`.
 */
ALWAYS_INLINE bool lock_quickly(struct window *window, int rank, struct hold hold)
{
    struct target *target = &window->targets[rank];
    if (load_relaxed(&window->opened) != ACCESS_NONE || load_relaxed(&target->epoch) ||
        (!hold.unchecked && !lock_word_try(window, rank, hold.exclusive)))
        return false;
    target->hold = hold;
    lock_open_epoch(window, target);
    return true;
}

ALWAYS_INLINE bool unlock_quickly(struct window *window, int rank)
{
    struct target *target = &window->targets[rank];
    struct hold hold = target->hold;
    if (load_relaxed(&target->epoch) != EPOCH_PASSIVE || wait_poll_due())
        return false;
    lock_close_epoch(window, target);
    lock_let_go(window, rank, hold);
    return true;
}

static inline int lock_one(struct window *window, int rank, bool exclusive, int assertions)
{
    struct target *target = &window->targets[rank];
    TRY(epoch_check_access(window, ACCESS_LOCK));
    if (UNLIKELY(target->epoch))
        return FAIL_HINT(MPI_ERR_RMA_SYNC, "locks do not nest: call MPI_Win_unlock first",
                         "this rank already holds the lock on rank %d of %s", rank,
                         window_label(window));
    if (window->opened == ACCESS_FENCED)
        store_relaxed(&window->opened, ACCESS_NONE);
    lock_open_epoch(window, target);
    lock_acquire(window, rank, &target->hold, exclusive, assertions);
    return MPI_SUCCESS;
}

static inline int unlock_one(struct window *window, int rank)
{
    struct target *target = &window->targets[rank];
    if (UNLIKELY(target->epoch != EPOCH_PASSIVE))
        return FAIL_HINT(MPI_ERR_RMA_SYNC,
                         window_access(window) == ACCESS_LOCK_ALL
                             ? "MPI_Win_lock_all is ended by MPI_Win_unlock_all"
                             : "each MPI_Win_unlock ends one MPI_Win_lock of the same rank",
                         "this rank has not locked rank %d of %s", rank, window_label(window));
    lock_release(window, rank, target->hold);
    lock_close_epoch(window, target);
    lock_poll();
    return event_outcome();
}

static inline int lock_all(struct window *window, int assertions)
{
    TRY(epoch_check_access(window, ACCESS_NONE));
    window->opened = ACCESS_LOCK_ALL;
    lock_acquire(window, EVENT_ALL_RANKS, &window->hold, false, assertions);
    store_relaxed(&window->epoch, EPOCH_PASSIVE);
    return MPI_SUCCESS;
}

static inline int unlock_all(struct window *window)
{
    if (UNLIKELY(window_access(window) != ACCESS_LOCK_ALL))
        return FAIL_HINT(MPI_ERR_RMA_SYNC, "each MPI_Win_unlock_all ends one MPI_Win_lock_all",
                         "MPI_Win_lock_all has not been called on %s", window_label(window));
    lock_release(window, EVENT_ALL_RANKS, window->hold);
    store_relaxed(&window->epoch, 0);
    window->opened = ACCESS_NONE;
    lock_poll();
    return event_outcome();
}

#endif
