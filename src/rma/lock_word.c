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
 *
 * A rank that waits holds nothing. It says what it waits for before it tries again, and whoever
 * lets go of a word looks for waiters afterwards, so no wake-up is lost.
 */
#include "rma/lock_word.h"

#include <stdio.h>

#include "base/clock.h"

#define WRITTEN (UINT64_C(1) << 63)
#define WRITER_SHIFT 32
#define AWAITS_ANY UINT32_MAX
#define FIRST_PATIENCE_NS 200000
#define OVERDUE_NS 5000000

static uint64_t *word_of(const struct window *window, int rank)
{
    return &window->control->members[rank].lock;
}

static uint64_t writer_mark(const struct window *window)
{
    return (uint64_t)(window->rank + 1) << WRITER_SHIFT;
}

static uint32_t awaited_mark(int rank)
{
    return rank == EVENT_ALL_RANKS ? AWAITS_ANY : (uint32_t)rank + 1;
}

static NOINLINE void wake_waiters(struct window *window, int rank)
{
    for (int waiter = 0; waiter < window->size; waiter++) {
        uint32_t awaited = load_ordered(&window->control->members[waiter].awaited);
        if (awaited &&
            (awaited == AWAITS_ANY || rank == EVENT_ALL_RANKS || awaited == awaited_mark(rank)))
            bell_wake_fenced(window_bell(window, waiter));
    }
}

static void let_go(struct window *window, int rank, bool exclusive)
{
    struct control *control = window->control;
    fetch_sub(rank == EVENT_ALL_RANKS ? &control->lock_all : word_of(window, rank),
              exclusive ? writer_mark(window) : 1);
    if (UNLIKELY(load_ordered(&control->lock_waiters)))
        wake_waiters(window, rank);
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

ALWAYS_INLINE bool try_lock(struct window *window, int rank, bool exclusive)
{
    if (rank == EVENT_ALL_RANKS)
        return try_all(window);
    return exclusive ? try_exclusive(window, rank) : try_shared(window, rank);
}

/* Waiters look before they try, so as to leave the word in its holder's cache. */
static bool try_again(struct window *window, int rank, bool exclusive)
{
    uint64_t word = rank == EVENT_ALL_RANKS ? 0 : load_ordered(word_of(window, rank));
    return !(exclusive ? word : word >> WRITER_SHIFT) && try_lock(window, rank, exclusive);
}

static struct claim *claim_on(const struct window *window, int rank)
{
    struct control *control = window->control;
    return rank == EVENT_ALL_RANKS ? &control->claim : &control->members[rank].claim;
}

/*
 * Until when a newcomer holds back for a claim. It must not starve the waiters, but they may be
 * waiting for a holder that in turn waits for this newcomer. So a spell of holding back is followed
 * by an equally long spell of free passage, and the next spell is twice as long. Races here only
 * change the lengths.
 */
static uint64_t deference(struct claim *claim)
{
    uint64_t now = clock_ns();
    uint64_t patience = load_relaxed(&claim->patience);
    uint64_t until = load_relaxed(&claim->until);
    if (patience && now < until + patience)
        return until;
    patience = patience ? 2 * patience : FIRST_PATIENCE_NS;
    store_relaxed(&claim->until, now + patience);
    store_relaxed(&claim->patience, patience);
    return now + patience;
}

static void change_claim(struct claim *claim, bool waits)
{
    fetch_add(&claim->waiters, waits ? 1 : UINT32_MAX);
    if (!waits)
        store_relaxed(&claim->patience, 0);
}

static void claim_against_readers(struct window *window, int rank, bool waits)
{
    change_claim(claim_on(window, rank), waits);
    change_claim(claim_on(window, EVENT_ALL_RANKS), waits);
}

static void claim_against_writers(struct window *window, int rank, bool waits)
{
    for (int target = 0; target < window->size; target++) {
        if (rank == EVENT_ALL_RANKS || rank == target)
            change_claim(&window->control->members[target].overdue, waits);
    }
}

static struct claim *claim_to_heed(const struct window *window, int rank, bool exclusive)
{
    return exclusive ? &window->control->members[rank].overdue : claim_on(window, rank);
}

static void defer(const struct window *window, struct claim *claim)
{
    if (!load_ordered(&claim->waiters))
        return;
    uint64_t until = deference(claim);
    WAIT_UNTIL_TIME(!load_acquire(&claim->waiters) || !load_relaxed(&claim->patience) ||
                        clock_ns() >= until,
                    until, WAIT_LOCK, "another rank to lock %s first", window_label(window));
}

static uint32_t *shared_holds(const struct window *window, int holder, int rank)
{
    return &window_signals(window, holder, rank == EVENT_ALL_RANKS ? window->size : rank)->locks;
}

/* Why `holder` keeps this rank from the lock on `rank`, or NULL. */
static const char *obstacle(const struct window *window, int holder, int rank, bool exclusive)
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

static const char *describe(const struct window *window, int rank, bool exclusive)
{
    static char text[400];
    const int room = 100; /* for one more holder */
    int length = rank == EVENT_ALL_RANKS
                     ? sprintf(text, "a shared lock on every rank of %.150s", window_label(window))
                     : sprintf(text, "%s lock on rank %d of %.150s",
                               exclusive ? "an exclusive" : "a shared", rank, window_label(window));
    const char *lead = ", held by";
    for (int holder = 0; holder < window->size && length < (int)sizeof text - room; holder++) {
        const char *how = obstacle(window, holder, rank, exclusive);
        if (how) {
            length += sprintf(text + length, "%s rank %d (%s)", lead, holder, how);
            lead = ",";
        }
    }
    return text;
}

/* A writer that locks again at once would always beat a sleeper, so a long wait makes a claim. */
static void contend(struct window *window, int rank, bool exclusive)
{
    uint64_t overdue = clock_ns() + OVERDUE_NS;
    bool taken;
    WAIT_UNTIL_TIME((taken = try_again(window, rank, exclusive)) || clock_ns() >= overdue, overdue,
                    WAIT_LOCK, "%s", describe(window, rank, exclusive));
    if (taken)
        return;
    claim_against_writers(window, rank, true);
    WAIT_UNTIL(try_again(window, rank, exclusive), WAIT_LOCK, "%s",
               describe(window, rank, exclusive));
    claim_against_writers(window, rank, false);
}

void lock_word_await(struct window *window, int rank, bool exclusive)
{
    struct control *control = window->control;
    uint32_t *awaited = &control->members[window->rank].awaited;
    bool threaded = call_mode & CALL_THREADED; /* its threads may wait for different locks */
    exchange(awaited, threaded ? AWAITS_ANY : awaited_mark(rank));
    fetch_add(&control->lock_waiters, 1);

    defer(window, claim_to_heed(window, rank, exclusive));
    if (exclusive)
        claim_against_readers(window, rank, true);
    contend(window, rank, exclusive);
    if (exclusive)
        claim_against_readers(window, rank, false);
    else
        store_relaxed(shared_holds(window, window->rank, rank), 1);

    fetch_sub(&control->lock_waiters, 1);
    if (!threaded)
        store_relaxed(awaited, 0);
}

bool lock_word_try(struct window *window, int rank, bool exclusive)
{
    uint32_t *claimed = &claim_to_heed(window, rank, exclusive)->waiters;
    if (exclusive) {
        /* The claim shares the word's line, which a look beforehand would fetch twice. */
        if (!try_exclusive(window, rank))
            return false;
        if (LIKELY(!load_relaxed(claimed)))
            return true;
        let_go(window, rank, true);
        return false;
    }
    if (load_relaxed(claimed) || !try_lock(window, rank, false))
        return false;
    store_relaxed(shared_holds(window, window->rank, rank), 1);
    return true;
}

void lock_word_release(struct window *window, int rank, bool exclusive)
{
    if (!exclusive)
        store_relaxed(shared_holds(window, window->rank, rank), 0);
    let_go(window, rank, exclusive);
}
