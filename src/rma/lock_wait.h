/* Waiting for a window's lock, with fairness in bounded spells. */
#ifndef ORIEL_RMA_LOCK_WAIT_H
#define ORIEL_RMA_LOCK_WAIT_H

#include "rma/window.h"

/* Takes the lock, after lock_word_try has failed. */
void lock_wait(struct window *window, int rank, bool exclusive);

/* After letting go of the word of `rank`, if the window has waiters. */
void lock_wake_waiters(struct window *window, int rank);

static inline struct claim *lock_claim_on(const struct window *window, int rank)
{
    struct control *control = window->control;
    return rank == EVENT_ALL_RANKS ? &control->claim : &control->members[rank].claim;
}

/* The claim that a newcomer holds back for. */
static inline struct claim *lock_claim_to_heed(const struct window *window, int rank,
                                               bool exclusive)
{
    return exclusive ? &window->control->members[rank].overdue : lock_claim_on(window, rank);
}

#endif
