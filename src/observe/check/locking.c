#include "observe/check/locking.h"

#include "observe/check/access.h"

static void acquire(struct commons *commons, int rank, bool exclusive)
{
    heap_lock(&commons->lock);
    strand_acquire(clock_if_any(rank == EVENT_ALL_RANKS ? commons->any_exclusive
                                                        : commons->members[rank].exclusive));
    if (exclusive) {
        strand_acquire(clock_if_any(commons->members[rank].shared));
        strand_acquire(clock_if_any(commons->all_shared));
    }
    heap_unlock(&commons->lock);
}

static void release(struct commons *commons, int rank, bool exclusive)
{
    heap_lock(&commons->lock);
    if (exclusive) {
        strand_release(clock_shared(&commons->members[rank].exclusive));
        strand_release(clock_shared(&commons->any_exclusive));
    } else {
        strand_release(clock_shared(rank == EVENT_ALL_RANKS ? &commons->all_shared
                                                            : &commons->members[rank].shared));
    }
    heap_unlock(&commons->lock);
}

static uint32_t *batch_of(struct ledger *ledger, int rank)
{
    return rank == EVENT_ALL_RANKS ? &ledger->held_all : &ledger->accounts[rank].held;
}

void locking_lock(struct ledger *ledger, const struct event *event)
{
    bool all = event->rank == EVENT_ALL_RANKS, unchecked = event->assertions & MPI_MODE_NOCHECK;
    if (!unchecked)
        acquire(ledger->commons, event->rank, event->exclusive);
    *(all ? &ledger->opened : &ledger->accounts[event->rank].locked) = site_here();
    struct traits traits = {.use = event->exclusive ? USE_EXCLUSIVE_LOCK : USE_SHARED_LOCK,
                            .flags = unchecked ? TRAIT_UNCHECKED : 0};
    access_epoch(ledger, traits, batch_open(batch_of(ledger, event->rank)), all ? 0 : event->rank,
                 all ? ledger->window->size : 1);
}

void locking_unlock(struct ledger *ledger, const struct event *event)
{
    ledger_complete(ledger, event->rank, true);
    batch_complete(batch_of(ledger, event->rank));
    if (!(event->assertions & MPI_MODE_NOCHECK))
        release(ledger->commons, event->rank, event->exclusive);
}
