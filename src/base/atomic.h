/*
 * The whole vocabulary of atomics, over libatomic_ops, for uint8_t to uint64_t.
 *
 * Every read-modify-write returns the old value, and both acquires and releases; a failed
 * compare_swap only acquires. On aarch64 none is a fence, despite the "full" in its name: a later
 * load may pass its store, unless that is a load_ordered. Only hardware atomics are used: the
 * emulations of libatomic_ops take locks that are private to a process.
 */
#ifndef ORIEL_BASE_ATOMIC_H
#define ORIEL_BASE_ATOMIC_H

#include <atomic_ops.h>

#include "base/compiler.h"

_Static_assert(sizeof(AO_t) == sizeof(uint64_t), "Oriel needs a 64-bit machine");

// clang-format off
#define ATOMIC_FOR(p, name) \
    _Generic(*(p), uint8_t: AO_char_##name, uint16_t: AO_short_##name, uint32_t: AO_int_##name, \
             uint64_t: AO_##name)
// clang-format on

#define load_relaxed(p) ATOMIC_FOR(p, load)(p)
#define load_acquire(p) ATOMIC_FOR(p, load_acquire)(p)
#define store_relaxed(p, value) ATOMIC_FOR(p, store)(p, value)
#define store_release(p, value) ATOMIC_FOR(p, store_release)(p, value)
#define fetch_add(p, value) ATOMIC_FOR(p, fetch_and_add_full)(p, value)
#define compare_swap(p, old, value) ATOMIC_FOR(p, fetch_compare_and_swap_full)(p, old, value)

/* What libatomic_ops lacks. `load_ordered` never passes an earlier read-modify-write. */
#define load_ordered(p) __atomic_load_n(p, __ATOMIC_SEQ_CST)
#define exchange(p, value) __atomic_exchange_n(p, value, __ATOMIC_SEQ_CST)
#define fetch_sub(p, value) __atomic_fetch_sub(p, value, __ATOMIC_SEQ_CST)
#define fetch_and(p, value) __atomic_fetch_and(p, value, __ATOMIC_SEQ_CST)
#define fetch_or(p, value) __atomic_fetch_or(p, value, __ATOMIC_SEQ_CST)
#define fetch_xor(p, value) __atomic_fetch_xor(p, value, __ATOMIC_SEQ_CST)
#define load_pointer(p) __atomic_load_n(p, __ATOMIC_ACQUIRE)
#define store_pointer(p, value) __atomic_store_n(p, value, __ATOMIC_RELEASE)

#define fence_compiler() AO_compiler_barrier()

/* Whether a read-modify-write is also a full fence for plain loads and stores. */
#ifdef __x86_64__
#define ATOMICS_FENCE true
#else
#define ATOMICS_FENCE false
#endif

/* Orders earlier stores before later loads. */
ALWAYS_INLINE void fence_full(void)
{
#ifdef __x86_64__
    /* AO_nop_full is an mfence with clang or -Os, which costs eight times as much. */
    __asm__ volatile("lock addl $0, -4(%%rsp)" ::: "memory", "cc");
#else
    AO_nop_full();
#endif
}

/* Makes the read-modify-write just before it a full fence. */
ALWAYS_INLINE void fence_after_atomic(void)
{
    if (!ATOMICS_FENCE)
        fence_full();
}

/* Orders earlier loads before everything later. */
ALWAYS_INLINE void fence_acquire(void)
{
#ifdef __x86_64__
    AO_compiler_barrier();
#else
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
#endif
}

ALWAYS_INLINE void cpu_relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
