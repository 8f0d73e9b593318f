/* Numbers that look random but are the same in every run. */
#ifndef ORIEL_OBSERVE_SCRAMBLE_H
#define ORIEL_OBSERVE_SCRAMBLE_H

#include <stdint.h>

/* Every bit of the result depends on every bit of the value. */
static inline uint64_t scramble(uint64_t value)
{
    for (int round = 0; round < 2; round++) {
        value = (value + 1) * UINT64_C(0x9e3779b97f4a7c15);
        value ^= value >> 31;
    }
    return value;
}

/* Steps a generator, whose state may start at any value, and gives a number below `limit`. */
static inline uint64_t scramble_next(uint64_t *state, uint64_t limit)
{
    return scramble(++*state) % limit;
}

#endif
