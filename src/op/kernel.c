#include "op/kernel.h"

#include <float.h>
#include <string.h>

#include "op/half.h"
#include "op/loop.h"
#include "op/sift.h"

/* The elements. */

typedef int8_t i8 ANYWHERE;
typedef int16_t i16 ANYWHERE;
typedef int32_t i32 ANYWHERE;
typedef int64_t i64 ANYWHERE;
typedef __int128_t i128 ANYWHERE;
typedef uint8_t u8 ANYWHERE;
typedef uint16_t u16 ANYWHERE;
typedef uint32_t u32 ANYWHERE;
typedef uint64_t u64 ANYWHERE;
typedef __uint128_t u128 ANYWHERE;
typedef uint16_t f16 ANYWHERE;
typedef float f32 ANYWHERE;
typedef double f64 ANYWHERE;
typedef long double extended ANYWHERE;
#if LDBL_MANT_DIG == 113
typedef long double f128 ANYWHERE;
#else
typedef __float128 f128 ANYWHERE;
#endif

#define COMPLEX_OF(T)                           \
    typedef struct __attribute__((may_alias)) { \
        T real, imaginary;                      \
    } complex_##T
COMPLEX_OF(f16);
COMPLEX_OF(f32);
COMPLEX_OF(f64);
COMPLEX_OF(f128);
COMPLEX_OF(extended);

/* As C lays out a value and its index, but with no demand on the address and no padding after. */
#define PAIR_OF(V, I)                           \
    typedef struct __attribute__((may_alias)) { \
        union {                                 \
            V value;                            \
            I room_for_alignment;               \
        };                                      \
        I index;                                \
    } pair_##V##_##I

/* The rules. */

#define SUM(T, a, b) (b) = (T)((a) + (b))
#define PROD(T, a, b) (b) = (T)((a) * (b))
#define WRAPPING_PROD(T, a, b) (b) = (T)(1U * (a) * (b)) /* never promoted to a signed int */
#define MIN(T, a, b) (b) = (T)((a) < (b) ? (a) : (b))
#define MAX(T, a, b) (b) = (T)((a) > (b) ? (a) : (b))
#define BAND(T, a, b) (b) = (T)((a) & (b))
#define BOR(T, a, b) (b) = (T)((a) | (b))
#define BXOR(T, a, b) (b) = (T)((a) ^ (b))
#define TRUTH(T, x) ((x) != 0 ? (T)1 : (T)0)
#define LAND(T, a, b) (b) = (T)(TRUTH(T, a) & TRUTH(T, b))
#define LOR(T, a, b) (b) = (T)(((a) | (b)) != 0)
#define LXOR(T, a, b) (b) = (T)(TRUTH(T, a) ^ TRUTH(T, b))
#define COPY(T, a, b) (b) = (a)

/* A float has over twice the precision, so rounding twice gives the correctly rounded result. */
#define HALF_SUM(T, a, b) (b) = half_from_float(half_to_float(a) + half_to_float(b))
#define HALF_PROD(T, a, b) (b) = half_from_float(half_to_float(a) * half_to_float(b))
#define HALF_MIN(T, a, b) (b) = half_to_float(a) < half_to_float(b) ? (a) : (b)
#define HALF_MAX(T, a, b) (b) = half_to_float(a) > half_to_float(b) ? (a) : (b)

#define AS_IS(x) (x)
#define ADD_COMPLEX(a, b, widen, narrow)                  \
    (b).real = narrow(widen((a).real) + widen((b).real)); \
    (b).imaginary = narrow(widen((a).imaginary) + widen((b).imaginary))
#define MULTIPLY_COMPLEX(T, a, b, widen, narrow)                                                \
    T x = a, y = b;                                                                             \
    (b).real = narrow(widen(x.real) * widen(y.real) - widen(x.imaginary) * widen(y.imaginary)); \
    (b).imaginary = narrow(widen(x.real) * widen(y.imaginary) + widen(x.imaginary) * widen(y.real))
#define COMPLEX_SUM(T, a, b) ADD_COMPLEX(a, b, AS_IS, AS_IS)
#define COMPLEX_PROD(T, a, b) MULTIPLY_COMPLEX(T, a, b, AS_IS, AS_IS)
#define COMPLEX_HALF_SUM(T, a, b) ADD_COMPLEX(a, b, half_to_float, half_from_float)
#define COMPLEX_HALF_PROD(T, a, b) MULTIPLY_COMPLEX(T, a, b, half_to_float, half_from_float)

#define COPY_PAIR(T, a, b) (b).value = (a).value, (b).index = (a).index
#define KEEP_BETTER(T, a, b, better)                                   \
    if ((better) || ((a).index < (b).index && (a).value == (b).value)) \
    COPY_PAIR(T, a, b)
#define MINLOC(T, a, b) KEEP_BETTER(T, a, b, (a).value < (b).value)
#define MAXLOC(T, a, b) KEEP_BETTER(T, a, b, (a).value > (b).value)

/* The kernels. Signed integers share those of the unsigned ones, whose arithmetic wraps. */

#define INTEGER_KERNELS(KERNEL, S, U)  \
    KERNEL(min_##S, S, MIN)            \
    KERNEL(max_##S, S, MAX)            \
    KERNEL(min_##U, U, MIN)            \
    KERNEL(max_##U, U, MAX)            \
    KERNEL(sum_##U, U, SUM)            \
    KERNEL(prod_##U, U, WRAPPING_PROD) \
    KERNEL(band_##U, U, BAND)          \
    KERNEL(bor_##U, U, BOR)            \
    KERNEL(bxor_##U, U, BXOR)          \
    KERNEL(land_##U, U, LAND)          \
    KERNEL(lor_##U, U, LOR)            \
    KERNEL(lxor_##U, U, LXOR)
INTEGER_KERNELS(VECTOR_KERNEL, i8, u8)
INTEGER_KERNELS(VECTOR_KERNEL, i16, u16)
INTEGER_KERNELS(VECTOR_KERNEL, i32, u32)
INTEGER_KERNELS(VECTOR_KERNEL, i64, u64)
INTEGER_KERNELS(SCALAR_KERNEL, i128, u128)

#define REAL_KERNELS(KERNEL, T, RULES)                         \
    KERNEL(min_##T, T, RULES##MIN)                             \
    KERNEL(max_##T, T, RULES##MAX)                             \
    KERNEL(sum_##T, T, RULES##SUM)                             \
    KERNEL(prod_##T, T, RULES##PROD)                           \
    KERNEL(sum_complex_##T, complex_##T, COMPLEX_##RULES##SUM) \
    KERNEL(prod_complex_##T, complex_##T, COMPLEX_##RULES##PROD)
REAL_KERNELS(SCALAR_KERNEL, f16, HALF_)
REAL_KERNELS(VECTOR_KERNEL, f32, )
REAL_KERNELS(VECTOR_KERNEL, f64, )
REAL_KERNELS(SCALAR_KERNEL, f128, )
REAL_KERNELS(SCALAR_KERNEL, extended, )

#define PAIR_KERNELS(V, I)                                           \
    PAIR_OF(V, I);                                                   \
    SIFTED_KERNEL(minloc_##V##_##I, pair_##V##_##I, V, I, MINLOC, <) \
    SIFTED_KERNEL(maxloc_##V##_##I, pair_##V##_##I, V, I, MAXLOC, >)
#define PADDED_PAIR_KERNELS(V, I) \
    PAIR_KERNELS(V, I)            \
    SCALAR_KERNEL(replace_##V##_##I, pair_##V##_##I, COPY_PAIR)
PADDED_PAIR_KERNELS(i16, i32)
PAIR_KERNELS(i32, i32)
PADDED_PAIR_KERNELS(i64, i32)
PAIR_KERNELS(f32, i32)
PADDED_PAIR_KERNELS(f64, i32)
PAIR_KERNELS(f32, f32)
PAIR_KERNELS(f64, f64)

PAIR_OF(extended, i32);
SCALAR_KERNEL(minloc_extended_i32, pair_extended_i32, MINLOC)
SCALAR_KERNEL(maxloc_extended_i32, pair_extended_i32, MAXLOC)
SCALAR_KERNEL(replace_extended_i32, pair_extended_i32, COPY_PAIR)

/* Replacing moves bytes, so there is one kernel for each width. */
#define REPLACE_KERNEL(width)                                                        \
    typedef struct __attribute__((may_alias)) {                                      \
        char bytes[width];                                                           \
    } bytes_##width;                                                                 \
    STRIDED_LOOP(copy_##width, bytes_##width, COPY, "GCC unroll 4")                  \
    static void replace_##width(char *inout, ptrdiff_t inout_stride, const char *in, \
                                ptrdiff_t in_stride, size_t count)                   \
    {                                                                                \
        if (count > 1 && inout_stride == (width) && in_stride == (width))            \
            memmove(inout, in, (width)*count);                                       \
        else                                                                         \
            copy_##width(inout, inout_stride, in, in_stride, count);                 \
    }
REPLACE_KERNEL(1)
REPLACE_KERNEL(2)
REPLACE_KERNEL(4)
REPLACE_KERNEL(8)
REPLACE_KERNEL(16)
REPLACE_KERNEL(32)

static void no_op(UNUSED char *inout, UNUSED ptrdiff_t inout_stride, UNUSED const char *in,
                  UNUSED ptrdiff_t in_stride, UNUSED size_t count)
{
}

/* The table. */

#define MOVES(kind) [OP_REPLACE] = replace_##kind, [OP_NO_OP] = no_op
#define ORDER(T) [OP_MIN] = min_##T, [OP_MAX] = max_##T
#define ARITHMETIC(T) [OP_SUM] = sum_##T, [OP_PROD] = prod_##T
#define BITS(T) [OP_BAND] = band_##T, [OP_BOR] = bor_##T, [OP_BXOR] = bxor_##T
#define LOGIC(T) [OP_LAND] = land_##T, [OP_LOR] = lor_##T, [OP_LXOR] = lxor_##T
#define WHOLE(T, U) ORDER(T), ARITHMETIC(U), BITS(U), LOGIC(U)
#define INTEGER(T, U, width) WHOLE(T, U), MOVES(width)
#define REAL(T, width) ORDER(T), ARITHMETIC(T), MOVES(width)
#define COMPLEX(T, width) ARITHMETIC(complex_##T), MOVES(width)
#define PAIR(T, moved) [OP_MINLOC] = minloc_##T, [OP_MAXLOC] = maxloc_##T, MOVES(moved)

op_kernel *const op_kernels[ELEMENTS][OP_CODES] = {
    [ELEMENT_I8] = {INTEGER(i8, u8, 1)},
    [ELEMENT_I16] = {INTEGER(i16, u16, 2)},
    [ELEMENT_I32] = {INTEGER(i32, u32, 4)},
    [ELEMENT_I64] = {INTEGER(i64, u64, 8)},
    [ELEMENT_I128] = {INTEGER(i128, u128, 16)},
    [ELEMENT_U8] = {INTEGER(u8, u8, 1)},
    [ELEMENT_U16] = {INTEGER(u16, u16, 2)},
    [ELEMENT_U32] = {INTEGER(u32, u32, 4)},
    [ELEMENT_U64] = {INTEGER(u64, u64, 8)},
    [ELEMENT_U128] = {INTEGER(u128, u128, 16)},
    [ELEMENT_F16] = {REAL(f16, 2)},
    [ELEMENT_F32] = {REAL(f32, 4)},
    [ELEMENT_F64] = {REAL(f64, 8)},
    [ELEMENT_F128] = {REAL(f128, 16)},
    [ELEMENT_LONG_DOUBLE] = {REAL(extended, 16)},
    [ELEMENT_COMPLEX_F16] = {COMPLEX(f16, 4)},
    [ELEMENT_COMPLEX_F32] = {COMPLEX(f32, 8)},
    [ELEMENT_COMPLEX_F64] = {COMPLEX(f64, 16)},
    [ELEMENT_COMPLEX_F128] = {COMPLEX(f128, 32)},
    [ELEMENT_COMPLEX_LONG_DOUBLE] = {COMPLEX(extended, 32)},
    [ELEMENT_PAIR_I16_I32] = {PAIR(i16_i32, i16_i32)},
    [ELEMENT_PAIR_I32_I32] = {PAIR(i32_i32, 8)},
    [ELEMENT_PAIR_I64_I32] = {PAIR(i64_i32, i64_i32)},
    [ELEMENT_PAIR_F32_I32] = {PAIR(f32_i32, 8)},
    [ELEMENT_PAIR_F64_I32] = {PAIR(f64_i32, f64_i32)},
    [ELEMENT_PAIR_LONG_DOUBLE_I32] = {PAIR(extended_i32, extended_i32)},
    [ELEMENT_PAIR_F32_F32] = {PAIR(f32_f32, 8)},
    [ELEMENT_PAIR_F64_F64] = {PAIR(f64_f64, 16)},
};

#define COMMON_KERNELS(KERNEL)        \
    INTEGER_KERNELS(KERNEL, i32, u32) \
    INTEGER_KERNELS(KERNEL, i64, u64) \
    REAL_KERNELS(KERNEL, f32, )       \
    REAL_KERNELS(KERNEL, f64, )
COMMON_KERNELS(LIST_KERNEL)
COMMON_KERNELS(ROWS_KERNEL)

#define COMMON_TABLE(kind)                                       \
    [ELEMENT_I32] = {WHOLE(i32_##kind, u32_##kind)},             \
    [ELEMENT_I64] = {WHOLE(i64_##kind, u64_##kind)},             \
    [ELEMENT_U32] = {WHOLE(u32_##kind, u32_##kind)},             \
    [ELEMENT_U64] = {WHOLE(u64_##kind, u64_##kind)},             \
    [ELEMENT_F32] = {ORDER(f32_##kind), ARITHMETIC(f32_##kind)}, \
    [ELEMENT_F64] = {ORDER(f64_##kind), ARITHMETIC(f64_##kind)}, \
    [ELEMENT_COMPLEX_F32] = {ARITHMETIC(complex_f32_##kind)},    \
    [ELEMENT_COMPLEX_F64] = {ARITHMETIC(complex_f64_##kind)}

op_list_kernel *const op_list_kernels[ELEMENTS][OP_CODES] = {COMMON_TABLE(list)};
op_rows_kernel *const op_rows_kernels[ELEMENTS][OP_CODES] = {COMMON_TABLE(rows)};
