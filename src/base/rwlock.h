/*
 * A lock in shared memory for many readers and one writer, the rank that owns it.
 *
 * Invariant: the writer works only while no reader does. Both change the one word by
 * read-modify-write, so a reader either is counted before the writer looks or sees the writer's bit
 * and steps back. The writer goes first, so readers cannot starve it. Nobody waits for another
 * rank's call while holding it.
 */
#ifndef ORIEL_BASE_RWLOCK_H
#define ORIEL_BASE_RWLOCK_H

#include "base/wait.h"

#define RWLOCK_WRITER 0x80000000U

struct rwlock {
    uint32_t word; /* RWLOCK_WRITER, plus the number of readers */
};

static inline void rwlock_end_read(struct rwlock *lock)
{
    fetch_sub(&lock->word, 1);
}

static inline void rwlock_read(struct rwlock *lock)
{
    unsigned tries = 0;
    while (UNLIKELY(fetch_add(&lock->word, 1) & RWLOCK_WRITER)) {
        rwlock_end_read(lock);
        while (load_relaxed(&lock->word) & RWLOCK_WRITER)
            wait_briefly(&tries);
    }
}

static inline void rwlock_write(struct rwlock *lock)
{
    unsigned tries = 0;
    fetch_or(&lock->word, RWLOCK_WRITER);
    while (load_acquire(&lock->word) != RWLOCK_WRITER)
        wait_briefly(&tries);
}

static inline void rwlock_end_write(struct rwlock *lock)
{
    fetch_and(&lock->word, ~RWLOCK_WRITER);
}

#endif
