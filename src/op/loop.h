/*
 * Turns a rule for one element into an op_kernel. A rule is a macro RULE(T, a, b) that updates the
 * lvalue `b` of type T with `a`, where both may lie at any address.
 */
#ifndef ORIEL_OP_LOOP_H
#define ORIEL_OP_LOOP_H

#include "op/kernel.h"

#define VECTOR_BYTES ((size_t)32)

/* Marks a typedef through which any bytes may be read and written. */
#define ANYWHERE __attribute__((aligned(1), may_alias))

/* clang unrolls vector loops by itself, and takes this request as one to leave them scalar. */
#ifdef __clang__
#define UNROLL_VECTORS
#else
#define UNROLL_VECTORS _Pragma("GCC unroll 4")
#endif

/* A look-up in what the compiler's start-up code found: unlike an ifunc, safe under any tool. */
#ifdef __x86_64__
#define WIDE_TARGET __attribute__((target("avx2")))
#define WIDE_AVAILABLE __builtin_cpu_supports("avx2")
#else
#define WIDE_TARGET
#define WIDE_AVAILABLE false
#endif

typedef void vector_loop(char *restrict inout, const char *restrict in, size_t vectors);

/* Does a gapless array: its whole vectors by `body`, and its ends by `ends`. */
ALWAYS_INLINE void run_gapless(char *inout, const char *in, size_t count, size_t size,
                               op_kernel *ends, vector_loop *body)
{
    /* A store that crosses cache lines costs double, which in a long array outweighs a head. */
    size_t head = count * size >= 2 * KIB ? -(uintptr_t)inout % VECTOR_BYTES / size : 0;
    size_t vectors = (count - head) * size / VECTOR_BYTES;
    size_t done = head * size + vectors * VECTOR_BYTES;
    if (head)
        ends(inout, (ptrdiff_t)size, in, (ptrdiff_t)size, head);
    body(inout + head * size, in + head * size, vectors);
    if (done < count * size)
        ends(inout + done, (ptrdiff_t)size, in + done, (ptrdiff_t)size, count - done / size);
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type

#define STRIDED_LOOP(name, T, RULE, unrolling)                                               \
    NOINLINE static void name(char *inout, ptrdiff_t inout_stride, const char *in,           \
                              ptrdiff_t in_stride, size_t count)                             \
    {                                                                                        \
        _Pragma(unrolling) for (ptrdiff_t i = 0; i != (ptrdiff_t)count; i++)                 \
        {                                                                                    \
            RULE(T, (*(const T *)(in + i * in_stride)), (*(T *)(inout + i * inout_stride))); \
        }                                                                                    \
    }

/* gcc's -O2 vectorises only a loop that needs no test for overlap and leaves no remainder. */
#define VECTOR_LOOP(name, T, RULE, target)                                               \
    target NOINLINE static void name(char *restrict inout, const char *restrict in,      \
                                     size_t vectors)                                     \
    {                                                                                    \
        UNROLL_VECTORS for (size_t i = 0; i < vectors * (VECTOR_BYTES / sizeof(T)); i++) \
        {                                                                                \
            RULE(T, ((const T *)in)[i], ((T *)inout)[i]);                                \
        }                                                                                \
    }

// NOLINTEND(bugprone-macro-parentheses)

/* For types that no vector instruction handles. */
#define SCALAR_KERNEL(name, T, RULE) STRIDED_LOOP(name, T, RULE, "GCC unroll 1")

#define VECTOR_KERNEL(name, T, RULE)                                                           \
    STRIDED_LOOP(name##_strided, T, RULE, "GCC unroll 4")                                      \
    VECTOR_LOOP(name##_narrow, T, RULE, )                                                      \
    VECTOR_LOOP(name##_wide, T, RULE, WIDE_TARGET)                                             \
    static void name(char *inout, ptrdiff_t inout_stride, const char *in, ptrdiff_t in_stride, \
                     size_t count)                                                             \
    {                                                                                          \
        if (count < 2 * VECTOR_BYTES / sizeof(T) || inout_stride != sizeof(T) ||               \
            in_stride != sizeof(T))                                                            \
            name##_strided(inout, inout_stride, in, in_stride, count);                         \
        else                                                                                   \
            run_gapless(inout, in, count, sizeof(T), name##_strided,                           \
                        WIDE_AVAILABLE ? name##_wide : name##_narrow);                         \
    }

#endif
