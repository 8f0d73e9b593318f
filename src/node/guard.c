#include "node/guard.h"

#include "base/wait.h"

unsigned guard_own_slot;
static unsigned slots_in_use = 1;

void guard_setup(int rank, int size)
{
    guard_own_slot = (unsigned)rank % GUARD_SLOTS;
    slots_in_use = (unsigned)min_size((size_t)size, GUARD_SLOTS);
}

static uint32_t stripes_of(uint64_t position, size_t size)
{
    uint64_t count = (position % GUARD_SPAN + size - 1) / GUARD_SPAN + 1;
    if (count >= GUARD_STRIPES)
        return UINT32_MAX;
    uint64_t run = ((UINT64_C(1) << count) - 1) << guard_stripe(position);
    return (uint32_t)(run | run >> GUARD_STRIPES);
}

static bool announces(const struct guard_word *slot, uint32_t stripes)
{
    uint32_t value = load_ordered(&slot->value);
    return value && stripes >> (value - 1) & 1;
}

uint32_t guard_lock(struct guard *guard, uint64_t position, size_t size)
{
    uint32_t stripes = stripes_of(position, size);
    unsigned tries = 0;

    /* In the order of their numbers, so that holders cannot deadlock. */
    for (uint32_t left = stripes; left; left &= left - 1) {
        uint32_t *lock = &guard->locks[__builtin_ctz(left)].value;
        while (UNLIKELY(exchange(lock, 1))) {
            while (load_relaxed(lock))
                wait_briefly(&tries);
        }
    }
    for (unsigned i = 0; i < slots_in_use; i++) {
        while (UNLIKELY(announces(&guard->slots[i], stripes)))
            wait_briefly(&tries);
    }
    return stripes;
}

void guard_unlock(struct guard *guard, uint32_t stripes)
{
    for (; stripes; stripes &= stripes - 1)
        store_release(&guard->locks[__builtin_ctz(stripes)].value, 0);
}
