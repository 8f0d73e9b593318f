/* The synchronisation calls of one-sided communication. */
#include "api/entry.h"
#include "rma/fast.h"
#include "rma/fence.h"
#include "rma/lock.h"
#include "rma/pscw.h"

static int win_fence(int assertions, MPI_Win handle)
{
    struct window *window;
    TRY(window_subject(handle, &window));
    return fence(window, assertions);
}

API(Win_fence, int assertions, MPI_Win win)
{
    return CALL(win_fence(assertions, win));
}

static int with_group(int (*open)(struct window *, struct group *, int), MPI_Group group_handle,
                      int assertions, MPI_Win handle)
{
    struct window *window;
    struct group *group;
    TRY(window_subject(handle, &window));
    TRY(group_find(group_handle, &group));
    return open(window, group, assertions);
}

API(Win_post, MPI_Group group, int assertions, MPI_Win win)
{
    return CALL(with_group(pscw_post, group, assertions, win));
}

API(Win_start, MPI_Group group, int assertions, MPI_Win win)
{
    return CALL(with_group(pscw_start, group, assertions, win));
}

ALWAYS_INLINE int on_window(int (*action)(struct window *), MPI_Win handle)
{
    struct window *window;
    TRY(window_subject(handle, &window));
    return action(window);
}

API(Win_complete, MPI_Win win)
{
    return CALL(on_window(pscw_complete, win));
}

API(Win_wait, MPI_Win win)
{
    return CALL(on_window(pscw_wait, win));
}

static int win_test(MPI_Win handle, int *flag)
{
    struct window *window;
    bool ended;
    TRY(window_subject(handle, &window));
    TRY(check_pointer(flag, "flag"));
    TRY(pscw_test(window, &ended));
    *flag = ended;
    return MPI_SUCCESS;
}

API(Win_test, MPI_Win win, int *flag)
{
    return CALL(win_test(win, flag));
}

static NOINLINE int win_lock(int type, int rank, int assertions, MPI_Win handle)
{
    struct window *window;
    TRY(window_subject(handle, &window));
    if (UNLIKELY(type != MPI_LOCK_EXCLUSIVE && type != MPI_LOCK_SHARED))
        return FAIL_HINT(MPI_ERR_LOCKTYPE, "the lock type is the first argument, before the rank",
                         "the lock type is %d, not MPI_LOCK_EXCLUSIVE or MPI_LOCK_SHARED", type);
    TRY(epoch_check_assertions(assertions, MPI_MODE_NOCHECK));
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    TRY(window_check_rank(window, rank));
    return lock_one(window, rank, type == MPI_LOCK_EXCLUSIVE, assertions);
}

API(Win_lock, int lock_type, int rank, int assertions, MPI_Win win)
{
    struct window *window = fast_window(win, rank);
    struct hold hold = {lock_type == MPI_LOCK_EXCLUSIVE, assertions == MPI_MODE_NOCHECK};
    if (LIKELY(window && (!assertions || hold.unchecked) &&
               (hold.exclusive || lock_type == MPI_LOCK_SHARED) &&
               lock_quickly(window, rank, hold)))
        return MPI_SUCCESS;
    return CALL(win_lock(lock_type, rank, assertions, win));
}

static NOINLINE int win_unlock(int rank, MPI_Win handle)
{
    struct window *window;
    TRY(window_subject(handle, &window));
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    TRY(window_check_rank(window, rank));
    return unlock_one(window, rank);
}

API(Win_unlock, int rank, MPI_Win win)
{
    struct window *window = fast_window(win, rank);
    if (LIKELY(window && unlock_quickly(window, rank)))
        return MPI_SUCCESS;
    return CALL(win_unlock(rank, win));
}

static int win_lock_all(int assertions, MPI_Win handle)
{
    struct window *window;
    TRY(window_subject(handle, &window));
    TRY(epoch_check_assertions(assertions, MPI_MODE_NOCHECK));
    return lock_all(window, assertions);
}

API(Win_lock_all, int assertions, MPI_Win win)
{
    return CALL(win_lock_all(assertions, win));
}

API(Win_unlock_all, MPI_Win win)
{
    return CALL(on_window(unlock_all, win));
}

/* Operations finish inside their calls, so completing them only takes a memory fence. */
ALWAYS_INLINE void order(enum event_kind kind)
{
    if (kind == EVENT_FLUSH_LOCAL)
        fence_acquire();
    else
        fence_full();
}

static int flush_checked(enum event_kind kind, bool all, int rank, MPI_Win handle)
{
    struct window *window;
    TRY(window_subject(handle, &window));
    if (rank == MPI_PROC_NULL)
        return MPI_SUCCESS;
    if (!all)
        TRY(window_check_rank(window, rank));
    /* Programs with shared windows call MPI_Win_sync in any epoch, or none, as a memory fence. */
    if (kind != EVENT_SYNC)
        TRY(epoch_check_passive(window, rank));
    EVENT(kind, window, rank);
    order(kind);
    lock_poll();
    return event_outcome();
}

static NOINLINE int flush_generally(const char *name, const void *site, enum event_kind kind,
                                    bool all, int rank, MPI_Win handle)
{
    return CALL_AS(name, site, false, WHEN_OPEN(flush_checked(kind, all, rank, handle)));
}

/* Under lock_all, every target is in a passive epoch, so rank 0 can stand for all. */
ALWAYS_INLINE bool flush_quickly(enum event_kind kind, bool all, int rank, MPI_Win handle)
{
    struct target *target = fast_target(handle, all ? 0 : rank, EPOCH_PASSIVE);
    if (UNLIKELY(!target || wait_poll_due()))
        return false;
    if (all || kind != EVENT_FLUSH || !target_unfence(target))
        order(kind);
    return true;
}

#define FLUSH(kind, all, rank)                   \
    (LIKELY(flush_quickly(kind, all, rank, win)) \
         ? MPI_SUCCESS                           \
         : flush_generally(API_NAME, API_SITE, kind, all, rank, win))

API(Win_flush, int rank, MPI_Win win)
{
    return FLUSH(EVENT_FLUSH, false, rank);
}

API(Win_flush_all, MPI_Win win)
{
    return FLUSH(EVENT_FLUSH, true, EVENT_ALL_RANKS);
}

API(Win_flush_local, int rank, MPI_Win win)
{
    return FLUSH(EVENT_FLUSH_LOCAL, false, rank);
}

API(Win_flush_local_all, MPI_Win win)
{
    return FLUSH(EVENT_FLUSH_LOCAL, true, EVENT_ALL_RANKS);
}

API(Win_sync, MPI_Win win)
{
    return FLUSH(EVENT_SYNC, true, EVENT_ALL_RANKS);
}
