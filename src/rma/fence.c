/*
 * Operations finish inside their calls, so a fence is a barrier. The counter only grows, and no
 * rank arrives for a round before the last one is full. Arriving is a read-modify-write and leaving
 * an acquire load, so each rank sees all that the others did before the barrier.
 */
#include "rma/fence.h"

#include "rma/epoch.h"

void fence_meet(struct window *window, uint64_t *arrivals, uint64_t round)
{
    uint64_t full = round * (uint64_t)window->size;
    if (fetch_add(arrivals, 1) + 1 == full) {
        for (int rank = 0; rank < window->size; rank++)
            bell_wake_fenced(window_bell(window, rank));
        return;
    }
    WAIT_UNTIL(load_acquire(arrivals) >= full, WAIT_FENCE,
               "all %d ranks of %s to make the same call", window->size, window_label(window));
}

int fence(struct window *window, int assertions)
{
    /* MPI_MODE_NOCHECK means nothing here, but programs pass it and other libraries accept it. */
    TRY(epoch_check_assertions(assertions & ~MPI_MODE_NOCHECK, MPI_MODE_NOSTORE | MPI_MODE_NOPUT |
                                                                   MPI_MODE_NOPRECEDE |
                                                                   MPI_MODE_NOSUCCEED));
    TRY(epoch_check_access(window, ACCESS_FENCE));
    TRY(epoch_check_unexposed(window));

    EVENT(EVENT_BEFORE_FENCE, window, .assertions = assertions);
    /* A rank that always arrives last never waits, and would never adopt. */
    if (window->flavor != MPI_WIN_FLAVOR_ALLOCATE && wait_poll_due())
        wait_progress();
    fence_meet(window, &window->control->fence_arrivals, ++window->fences);
    window->opened = assertions & MPI_MODE_NOSUCCEED ? ACCESS_NONE : ACCESS_FENCED;
    store_relaxed(&window->epoch, 0);
    EVENT(EVENT_AFTER_FENCE, window, .assertions = assertions);
    return event_outcome();
}
