/* The loops that copy strips: one for each class of block size, so that no block costs a call. */
#include "datatype/strip.h"

enum {
    VECTOR = 16,
    BATCH = 4,             /* small blocks that are loaded before any is stored */
    STREAMED_BLOCK = 2048, /* shorter ones have too many partial lines */
};

/* Moves `width` bytes from the start of a block and, unless that is all, from its end. */
ALWAYS_INLINE void move_block(char *to, const char *from, size_t bytes, size_t width, bool exact)
{
    size_t step = min_size(width, VECTOR);
#pragma GCC unroll 8
    for (size_t i = 0; i < width; i += step)
        memmove(to + i, from + i, step);
    if (exact)
        return;
#pragma GCC unroll 8
    for (size_t i = 0; i < width; i += step)
        memmove(to + bytes - width + i, from + bytes - width + i, step);
}

ALWAYS_INLINE char *block_at(const struct strip_side *side, bool listed, size_t index)
{
    return address_add(side->base, listed ? side->offsets[index] : (ptrdiff_t)index * side->stride);
}

ALWAYS_INLINE void advance(struct strip_side *side, bool listed, size_t blocks)
{
    if (listed)
        side->offsets += blocks;
    else
        side->base = address_add(side->base, (ptrdiff_t)blocks * side->stride);
}

/* The strip is a copy, out of reach of the stores. */
ALWAYS_INLINE void move_blocks(struct strip s, bool a_listed, bool b_listed, size_t width,
                               bool exact)
{
    for (; exact && width <= VECTOR && s.count >= BATCH; s.count -= BATCH) {
        char held[BATCH][VECTOR];
#pragma GCC unroll 4
        for (size_t k = 0; k < BATCH; k++)
            memcpy(held[k], block_at(&s.b, b_listed, k), min_size(width, VECTOR));
#pragma GCC unroll 4
        for (size_t k = 0; k < BATCH; k++)
            memcpy(block_at(&s.a, a_listed, k), held[k], min_size(width, VECTOR));
        advance(&s.a, a_listed, BATCH);
        advance(&s.b, b_listed, BATCH);
    }
    for (size_t i = 0; i < s.count; i++)
        move_block(block_at(&s.a, a_listed, i), block_at(&s.b, b_listed, i), s.block, width, exact);
}

ALWAYS_INLINE void move_strip(const struct strip *strip, size_t width, bool exact)
{
    if (!strip->a.offsets && !strip->b.offsets)
        move_blocks(*strip, false, false, width, exact);
    else if (!strip->a.offsets)
        move_blocks(*strip, false, true, width, exact);
    else if (!strip->b.offsets)
        move_blocks(*strip, true, false, width, exact);
    else
        move_blocks(*strip, true, true, width, exact);
}

/* move_N is for blocks of N bytes, and move_over_N for those between N and 2 N. */
#define WIDTHS(X) X(1) X(2) X(4) X(8) X(16) X(32) X(64) X(128)
#define DEFINE_KERNELS(width)                                \
    static void move_##width(const struct strip *strip)      \
    {                                                        \
        move_strip(strip, width, true);                      \
    }                                                        \
    static void move_over_##width(const struct strip *strip) \
    {                                                        \
        move_strip(strip, width, false);                     \
    }
WIDTHS(DEFINE_KERNELS)

#define KERNEL_ROW(width) {move_##width, move_over_##width},
strip_kernel *const strip_kernels[STRIP_WIDTHS][2] = {WIDTHS(KERNEL_ROW)};

void strip_copy_any(const struct strip *strip)
{
    const struct strip s = *strip;
    size_t bytes = s.block * s.count;
    if (s.count > 1 && s.block >= STREAMED_BLOCK && bytes >= COPY_LARGE &&
        copy_outgrows_cache(bytes)) {
        for (size_t i = 0; i < s.count; i++)
            copy_streaming(side_at(&s.a, i), side_at(&s.b, i), s.block);
        copy_streaming_end();
        return;
    }
    for (size_t i = 0; i < s.count; i++)
        copy_bytes(side_at(&s.a, i), side_at(&s.b, i), strip_block(&s, i));
}
