/* IEEE binary16, for MPI_REAL2, as its bits: not every compiler has a type for it. */
#ifndef ORIEL_OP_HALF_H
#define ORIEL_OP_HALF_H

#include <stdint.h>

enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_QUIET_NAN = 0x7e00,
    HALF_LEAST_NORMAL = 0x0400,
    HALF_SHIFT = 13,               /* a float has so many more bits of fraction */
    HALF_REBIAS = (127 - 15) << 23 /* and so much more bias in its exponent */
};

union float_bits {
    float value;
    uint32_t bits;
};

static inline float half_to_float(uint16_t half)
{
    uint32_t magnitude = half & (HALF_SIGN - 1U);
    union float_bits wide = {.bits = (magnitude << HALF_SHIFT) + HALF_REBIAS};
    if (magnitude >= HALF_INFINITY)
        wide.bits += HALF_REBIAS;
    else if (magnitude < HALF_LEAST_NORMAL)
        wide.value = (float)magnitude * 0x1p-24F;
    return half & HALF_SIGN ? -wide.value : wide.value;
}

/* Rounds to the nearest, ties to even. */
static inline uint16_t half_from_float(float value)
{
    union float_bits wide = {.value = value};
    uint32_t sign = wide.bits >> 16 & HALF_SIGN;
    uint32_t magnitude;
    wide.bits &= INT32_MAX;
    if (__builtin_isnan(value)) {
        magnitude = HALF_QUIET_NAN;
    } else if (wide.value >= 0x1p16F) {
        magnitude = HALF_INFINITY;
    } else if (wide.value < 0x1p-14F) {
        wide.value += 0.5F; /* whose last place is that of the subnormals, so this rounds */
        magnitude = wide.bits & (2 * HALF_LEAST_NORMAL - 1);
    } else {
        uint32_t rounding = (1U << (HALF_SHIFT - 1)) - 1 + (wide.bits >> HALF_SHIFT & 1);
        magnitude = (wide.bits - HALF_REBIAS + rounding) >> HALF_SHIFT;
    }
    return (uint16_t)(sign | magnitude);
}

#endif
