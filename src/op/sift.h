/*
 * MPI_MINLOC and MPI_MAXLOC on arrays. A vector store would write the pairs' padding, but most
 * pairs leave the target as it is. So vectors only find the stretches that the scalar loop must do.
 */
#ifndef ORIEL_OP_SIFT_H
#define ORIEL_OP_SIFT_H

#include "op/loop.h"

#define SIFT_BYTES (2 * VECTOR_BYTES)

/* How many of `bytes`, in steps of SIFT_BYTES from the start, the operation would not change. */
typedef size_t sieve(const char *inout, const char *in, size_t bytes);

/* Does an array of pairs that start `size` bytes apart, by `changes` wherever `unchanged` stops. */
void sift_pairs(char *inout, size_t size, const char *in, sieve *unchanged, size_t count,
                op_kernel *changes);

#ifdef __x86_64__

#include <immintrin.h>

/* The values or the indices of SIFT_BYTES of pairs, each at the start of a lane of half a pair. */
WIDE_TARGET ALWAYS_INLINE __m256 sift_members(const char *pairs, size_t size, bool indices)
{
    __m256 low = _mm256_loadu_ps((const void *)pairs);
    __m256 high = _mm256_loadu_ps((const void *)(pairs + VECTOR_BYTES));
    if (size <= 8)
        return indices ? _mm256_shuffle_ps(low, high, 0xdd) : _mm256_shuffle_ps(low, high, 0x88);
    return indices ? _mm256_shuffle_ps(low, high, 0xee) : _mm256_shuffle_ps(low, high, 0x44);
}

// NOLINTBEGIN(bugprone-macro-parentheses): types and an operator

/* Padding shares a lane with a narrow member, so only each lane's first byte counts. */
#define SIEVE(name, T, V, I, BEATS)                                                          \
    WIDE_TARGET static size_t name(const char *inout, const char *in, size_t bytes)          \
    {                                                                                        \
        typedef V values __attribute__((vector_size(VECTOR_BYTES)));                         \
        typedef I indices __attribute__((vector_size(VECTOR_BYTES)));                        \
        const int first_bytes = sizeof(T) <= 8 ? 0x11111111 : 0x01010101;                    \
        size_t at = 0;                                                                       \
        for (; at + SIFT_BYTES <= bytes; at += SIFT_BYTES) {                                 \
            values a = (values)sift_members(in + at, sizeof(T), false);                      \
            values b = (values)sift_members(inout + at, sizeof(T), false);                   \
            __m256i earlier = (__m256i)((indices)sift_members(in + at, sizeof(T), true) <    \
                                        (indices)sift_members(inout + at, sizeof(T), true)); \
            __m256i better = (__m256i)(a BEATS b) | ((__m256i)(a == b) & earlier);           \
            if (_mm256_movemask_epi8(better) & first_bytes)                                  \
                break;                                                                       \
        }                                                                                    \
        return at;                                                                           \
    }

// NOLINTEND(bugprone-macro-parentheses)

/* T is a pair of V and I, of up to 16 bytes, and the better of two values BEATS the other. */
#define SIFTED_KERNEL(name, T, V, I, RULE, BEATS)                                              \
    STRIDED_LOOP(name##_strided, T, RULE, "GCC unroll 2")                                      \
    SIEVE(name##_sieve, T, V, I, BEATS)                                                        \
    static void name(char *inout, ptrdiff_t inout_stride, const char *in, ptrdiff_t in_stride, \
                     size_t count)                                                             \
    {                                                                                          \
        const ptrdiff_t extent = sizeof(T) <= 8 ? 8 : 16;                                      \
        if (count <= SIFT_BYTES / 8 || inout_stride != extent || in_stride != extent ||        \
            !WIDE_AVAILABLE)                                                                   \
            name##_strided(inout, inout_stride, in, in_stride, count);                         \
        else                                                                                   \
            sift_pairs(inout, extent, in, name##_sieve, count, name##_strided);                \
    }

#else

#define SIFTED_KERNEL(name, T, V, I, RULE, BEATS) STRIDED_LOOP(name, T, RULE, "GCC unroll 2")

#endif

#endif
