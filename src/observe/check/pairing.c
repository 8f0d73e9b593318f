/* Whichever rank comes first makes the pairing, and the target's wait frees it. */
#include "observe/check/pairing.h"

#include "observe/check/access.h"
#include "observe/check/finding.h"
#include "observe/check/promise.h"

struct pairing {
    uint32_t next;
    int origin;
    uint64_t number;
    struct opening {
        uint32_t site; /* 0 until the call is made */
        int assertions;
    } post, start;
    uint64_t posted_at;
    bool known_to_start; /* the post happened before the start */
    uint32_t clock;      /* of the post, and then of the complete as well */
    uint32_t batch;      /* the puts and accumulates that the wait completes */
};

/* The link to the current pairing with `peer`. The commons stay locked until unlock. */
static uint32_t *lock_pairing(struct ledger *ledger, int peer, bool as_target)
{
    int own = ledger->window->rank, origin = as_target ? peer : own;
    uint64_t number = as_target ? ledger->accounts[peer].posts : ledger->accounts[peer].starts;
    heap_lock(&ledger->commons->lock);
    uint32_t *link = &ledger->commons->members[as_target ? own : peer].pairings;
    for (; *link; link = &((struct pairing *)heap_at(*link))->next) {
        const struct pairing *pairing = heap_at(*link);
        if (pairing->origin == origin && pairing->number == number)
            return link;
    }
    *link = heap_alloc(sizeof(struct pairing));
    *(struct pairing *)heap_at(*link) = (struct pairing){.origin = origin, .number = number};
    return link;
}

static void unlock(struct ledger *ledger)
{
    heap_unlock(&ledger->commons->lock);
}

static int member(const struct ledger *ledger, const struct group *group, int index)
{
    return group_rank_of(ledger->window->group, group->ranks[index]);
}

/* Once both calls have been made. */
static void check_nocheck(const struct ledger *ledger, const struct pairing *pairing)
{
    bool on_post = pairing->post.assertions & MPI_MODE_NOCHECK;
    bool on_start = pairing->start.assertions & MPI_MODE_NOCHECK;
    if (!pairing->post.site || !pairing->start.site || (!on_post && !on_start))
        return;
    struct finding finding = {
        {{pairing->post.site, on_post ? "asserts it" : "does not assert it"},
         {pairing->start.site, on_start ? "asserts it" : "does not assert it"}},
        "MPI_MODE_NOCHECK must be given to both a post and its start, or to neither",
        "give MPI_Win_post and MPI_Win_start the same assertion"};
    const char *label = window_label(ledger->window);
    if (on_post != on_start) {
        FINDING(&finding, "unmatched assertion MPI_MODE_NOCHECK on %s", label);
    } else if (!pairing->known_to_start) {
        finding.rule =
            "MPI_MODE_NOCHECK promises that the post has returned before the start begins";
        finding.fix = "put an MPI_Barrier or a message between them, or give both the assertion 0";
        FINDING(&finding, "false assertion MPI_MODE_NOCHECK on %s", label);
    }
}

/* Reports from a copy, so as not to keep the others waiting. */
static void unlock_and_check(struct ledger *ledger, const struct pairing *pairing)
{
    struct pairing copy = *pairing;
    unlock(ledger);
    check_nocheck(ledger, &copy);
}

void pairing_post(struct ledger *ledger, const struct group *origins, int assertions)
{
    promise_check_past(ledger, assertions);
    access_epoch(ledger, (struct traits){.use = USE_EXPOSURE}, batch_open(&ledger->exposure),
                 ledger->window->rank, 1);
    ledger->posted = site_here();
    for (int i = 0; i < origins->size; i++) {
        int origin = member(ledger, origins, i);
        ledger->accounts[origin].posts++;
        struct pairing *pairing = heap_at(*lock_pairing(ledger, origin, true));
        pairing->post = (struct opening){ledger->posted, assertions};
        pairing->posted_at = strand_now();
        strand_release(clock_shared(&pairing->clock));
        unlock_and_check(ledger, pairing);
    }
}

void pairing_start(struct ledger *ledger, const struct group *targets, int assertions)
{
    ledger->opened = site_here();
    for (int i = 0; i < targets->size; i++) {
        int target = member(ledger, targets, i);
        ledger->accounts[target].starts++;
        struct pairing *pairing = heap_at(*lock_pairing(ledger, target, false));
        pairing->start = (struct opening){ledger->opened, assertions};
        pairing->known_to_start =
            pairing->post.site && clock_knows(strand_current()->clock, pairing->posted_at);
        unlock_and_check(ledger, pairing);
    }
}

void pairing_posted(struct ledger *ledger, int rank)
{
    const struct pairing *pairing = heap_at(*lock_pairing(ledger, rank, false));
    strand_acquire(clock_if_any(pairing->clock));
    ledger->accounts[rank].no_put =
        pairing->post.assertions & MPI_MODE_NOPUT ? pairing->post.site : 0;
    unlock(ledger);
}

void pairing_complete(struct ledger *ledger, const struct group *targets)
{
    ledger_complete(ledger, EVENT_ALL_RANKS, false);
    for (int i = 0; i < targets->size; i++) {
        int target = member(ledger, targets, i);
        struct account *account = &ledger->accounts[target];
        struct pairing *pairing = heap_at(*lock_pairing(ledger, target, false));
        pairing->batch = account->remote;
        account->remote = account->no_put = 0;
        strand_release(clock_shared(&pairing->clock));
        unlock(ledger);
    }
}

void pairing_wait(struct ledger *ledger, const struct group *origins)
{
    batch_complete(&ledger->exposure);
    for (int i = 0; i < origins->size; i++) {
        uint32_t *link = lock_pairing(ledger, member(ledger, origins, i), true);
        struct pairing *pairing = heap_at(*link);
        *link = pairing->next;
        unlock(ledger);
        batch_complete(&pairing->batch);
        strand_acquire(clock_if_any(pairing->clock));
        clock_free_shared(pairing->clock);
        heap_free(heap_reference(pairing), sizeof *pairing);
    }
}
