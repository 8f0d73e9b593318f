/*
 * Keeps the accumulates on one rank's memory atomic against each other.
 *
 * A single aligned element is updated by a hardware atomic, and anything else by plain loads and
 * stores under locks that are striped by position. Invariant: no hardware atomic runs on a stripe
 * while its holder works there. A single announces its stripe in a slot and then reads the lock;
 * a holder takes the lock and then reads the slots. Both write by read-modify-write and read by
 * load_ordered, so at least one sees the other: the single backs off, or the holder waits. Both
 * leave by a release store, which hands their update to whoever comes next.
 */
#ifndef ORIEL_NODE_GUARD_H
#define ORIEL_NODE_GUARD_H

#include "base/atomic.h"

#define GUARD_SPAN (32 * KIB) /* bytes in a row that share a stripe */
#define GUARD_STRIPES 32U
#define GUARD_SLOTS 8U /* ranks share them, so that a holder's cost does not grow with the job */

struct guard_word {
    OWN_LINE uint32_t value;
};

struct guard {
    struct guard_word locks[GUARD_STRIPES];
    struct guard_word slots[GUARD_SLOTS]; /* 0, or one more than the announced stripe */
};

INTERNAL unsigned guard_own_slot;
void guard_setup(int rank, int size);

static inline uint32_t guard_stripe(uint64_t position)
{
    return (uint32_t)(position / GUARD_SPAN) % GUARD_STRIPES;
}

static inline void guard_leave(struct guard *guard)
{
    store_release(&guard->slots[guard_own_slot].value, 0);
}

/* On success the caller does one hardware atomic at `position` and calls guard_leave. */
ALWAYS_INLINE bool guard_try_enter(struct guard *guard, uint64_t position)
{
    uint32_t stripe = guard_stripe(position);
    if (UNLIKELY(compare_swap(&guard->slots[guard_own_slot].value, 0, stripe + 1)))
        return false;
    if (LIKELY(!load_ordered(&guard->locks[stripe].value)))
        return true;
    guard_leave(guard);
    return false;
}

/* Locks the stripes of `size` > 0 bytes at `position`, and returns them for guard_unlock. */
uint32_t guard_lock(struct guard *guard, uint64_t position, size_t size);
void guard_unlock(struct guard *guard, uint32_t stripes);

#endif
