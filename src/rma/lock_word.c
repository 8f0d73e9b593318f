/*
 * Each target's word holds a writer's number or a count of readers. One more word counts the
 * holders of lock_all, beside the bit WRITTEN.
 *
 * Invariant: while a writer holds a lock, WRITTEN is set and nobody holds lock_all. A writer takes
 * its target's word and then must find the count zero and the bit set, or set it. lock_all raises
 * the count; if the bit was set, it must then find no writer in any word, and clears the bit. Both
 * write by read-modify-write before they look with load_ordered, so at least one of them steps
 * back. Thus writers share no word that they change, and lock_all looks at the targets only when
 * there has been a writer since the last time.
 */
#include "rma/lock_word.h"

#include "rma/lock_wait.h"

#define WRITTEN (UINT64_C(1) << 63)
#define WRITER_SHIFT 32

static uint64_t *word_of(const struct window *window, int rank)
{
    return &window->control->members[rank].lock;
}

static uint64_t writer_mark(const struct window *window)
{
    return (uint64_t)(window->rank + 1) << WRITER_SHIFT;
}

static void let_go(struct window *window, int rank, bool exclusive)
{
    struct control *control = window->control;
    fetch_sub(rank == EVENT_ALL_RANKS ? &control->lock_all : word_of(window, rank),
              exclusive ? writer_mark(window) : 1);
    if (UNLIKELY(load_ordered(&control->lock_waiters)))
        lock_wake_waiters(window, rank);
}

static bool try_shared(struct window *window, int rank)
{
    uint64_t *word = word_of(window, rank);
    for (uint64_t guess = 0; !(guess >> WRITER_SHIFT);) {
        uint64_t found = compare_swap(word, guess, guess + 1);
        if (found == guess)
            return true;
        guess = found;
    }
    return false;
}

ALWAYS_INLINE bool try_exclusive(struct window *window, int rank)
{
    uint64_t *all = &window->control->lock_all;
    if (load_relaxed(all) & ~WRITTEN || compare_swap(word_of(window, rank), 0, writer_mark(window)))
        return false;
    if (LIKELY(load_ordered(all) == WRITTEN) || !(compare_swap(all, 0, WRITTEN) & ~WRITTEN))
        return true;
    let_go(window, rank, true);
    return false;
}

static bool has_writer(const struct window *window)
{
    for (int rank = 0; rank < window->size; rank++) {
        if (load_ordered(word_of(window, rank)) >> WRITER_SHIFT)
            return true;
    }
    return false;
}

static NOINLINE bool try_all(struct window *window)
{
    uint64_t *all = &window->control->lock_all;
    /* A try that is bound to fail must not disturb the writers. */
    if (load_relaxed(all) & WRITTEN && has_writer(window))
        return false;
    if (!(fetch_add(all, 1) & WRITTEN))
        return true;
    if (has_writer(window)) {
        let_go(window, EVENT_ALL_RANKS, false);
        return false;
    }
    fetch_and(all, ~WRITTEN);
    return true;
}

static uint32_t *shared_holds(const struct window *window, int holder, int rank)
{
    return &window_signals(window, holder, rank == EVENT_ALL_RANKS ? window->size : rank)->locks;
}

ALWAYS_INLINE bool try_lock(struct window *window, int rank, bool exclusive)
{
    if (exclusive)
        return try_exclusive(window, rank);
    if (!(rank == EVENT_ALL_RANKS ? try_all(window) : try_shared(window, rank)))
        return false;
    store_relaxed(shared_holds(window, window->rank, rank), 1);
    return true;
}

/* Waiters look before they try, so as to leave the word in its holder's cache. */
bool lock_word_try_again(struct window *window, int rank, bool exclusive)
{
    uint64_t word = rank == EVENT_ALL_RANKS ? 0 : load_ordered(word_of(window, rank));
    return !(exclusive ? word : word >> WRITER_SHIFT) && try_lock(window, rank, exclusive);
}

bool lock_word_try(struct window *window, int rank, bool exclusive)
{
    uint32_t *claimed = &lock_claim_to_heed(window, rank, exclusive)->waiters;
    if (exclusive) {
        /* The claim shares the word's line, which a look beforehand would fetch twice. */
        if (!try_exclusive(window, rank))
            return false;
        if (LIKELY(!load_relaxed(claimed)))
            return true;
        let_go(window, rank, true);
        return false;
    }
    return !load_relaxed(claimed) && try_lock(window, rank, false);
}

void lock_word_release(struct window *window, int rank, bool exclusive)
{
    if (!exclusive)
        store_relaxed(shared_holds(window, window->rank, rank), 0);
    let_go(window, rank, exclusive);
}

const char *lock_word_obstacle(const struct window *window, int holder, int rank, bool exclusive)
{
    for (int target = 0; target < window->size; target++) {
        if ((rank == EVENT_ALL_RANKS || rank == target) &&
            load_relaxed(word_of(window, target)) >> WRITER_SHIFT == (uint64_t)holder + 1)
            return "exclusive";
    }
    if (exclusive && load_relaxed(shared_holds(window, holder, rank)))
        return "shared";
    if (exclusive && load_relaxed(shared_holds(window, holder, EVENT_ALL_RANKS)))
        return "MPI_Win_lock_all";
    return NULL;
}
