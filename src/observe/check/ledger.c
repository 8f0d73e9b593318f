#include "observe/check/ledger.h"

#include <stdlib.h>

#include "observe/check/shadow.h"
#include "observe/table.h"

struct link ledgers = LIST_EMPTY_AT(ledgers);
static struct table by_id;
static size_t pending_batches; /* that complete at the origin */

static size_t commons_bytes(const struct window *window)
{
    return sizeof(struct commons) + (size_t)window->size * sizeof(struct common_member);
}

static uintptr_t id_key(uint32_t id)
{
    return (uintptr_t)id + 1;
}

struct ledger *ledger_open(struct window *window)
{
    size_t size = (size_t)window->size;
    struct ledger *ledger = must_calloc(1, sizeof *ledger + size * sizeof(struct account));
    ledger->window = window;
    ledger->commons = heap_once(&window->control->checked, commons_bytes(window));
    ledger->created = site_here();
    ledger->busy = must_calloc(size, sizeof *ledger->busy);
    for (size_t rank = 0; rank < size; rank++)
        list_init(&ledger->accounts[rank].requests);
    list_append(&ledgers, &ledger->link);
    table_put(&by_id, id_key((uint32_t)window->id), ledger);
    return ledger;
}

struct ledger *ledger_by_id(uint32_t id)
{
    return table_find(&by_id, id_key(id));
}

struct ledger *ledger_of(const struct window *window)
{
    return ledger_by_id((uint32_t)window->id);
}

static void free_commons(const struct ledger *ledger)
{
    const struct commons *commons = ledger->commons;
    shadow_forget(ledger_epoch_key(ledger, 0), (size_t)ledger->window->size);
    clock_free_shared(commons->any_exclusive);
    clock_free_shared(commons->all_shared);
    for (int rank = 0; rank < ledger->window->size; rank++) {
        clock_free_shared(commons->members[rank].exclusive);
        clock_free_shared(commons->members[rank].shared);
    }
    heap_free(heap_reference(commons), commons_bytes(ledger->window));
}

void ledger_close(struct ledger *ledger)
{
    const struct window *window = ledger->window;
    if (fetch_add(&ledger->commons->departures, 1) + 1 == (uint32_t)window->size)
        free_commons(ledger);
    for (int rank = 0; rank < window->size; rank++)
        free(ledger->accounts[rank].fetched);
    table_take(&by_id, id_key((uint32_t)window->id));
    list_remove(&ledger->link);
    free(ledger->completions);
    free(ledger->busy);
    free(ledger);
}

struct account *ledger_use(struct ledger *ledger, int rank)
{
    struct account *account = &ledger->accounts[rank];
    if (!account->listed)
        ledger->busy[ledger->busy_count++] = rank;
    account->listed = true;
    return account;
}

uint32_t ledger_local_batch(struct ledger *ledger, struct account *account,
                            struct open_request *request)
{
    if (request) {
        request->ledger = ledger;
        request->account = account;
        list_append(&account->requests, &request->link);
    }
    uint32_t *open = request ? &request->batch : &account->local;
    pending_batches += !*open;
    return batch_open(open);
}

static void complete_local(uint32_t *open)
{
    pending_batches -= *open != 0;
    batch_complete(open);
}

static void settle_request(struct open_request *request)
{
    complete_local(&request->batch);
    list_remove(&request->link);
    request->ledger = NULL;
    request->done = strand_now();
}

static void acquire_fetched(struct ledger *ledger, const struct account *account)
{
    strand_acquire(account->fetched);
    if (ledger->completions)
        clock_join(ledger->completions, account->fetched);
}

static void complete_account(struct ledger *ledger, struct account *account, bool at_target)
{
    complete_local(&account->local);
    if (at_target)
        batch_complete(&account->remote);
    for (struct link *link = account->requests.next; link != &account->requests;) {
        struct open_request *request = CONTAINER_OF(link, struct open_request, link);
        link = link->next;
        settle_request(request);
        if (request->freed)
            free(request);
    }
    acquire_fetched(ledger, account);
}

static void share_completion(struct ledger *ledger)
{
    if (!strand_several)
        return;
    if (!ledger->completions)
        ledger->completions = clock_new();
    strand_acquire(ledger->completions);
    clock_raise(ledger->completions, strand_now());
}

void ledger_complete(struct ledger *ledger, int rank, bool at_target)
{
    share_completion(ledger);
    if (rank != EVENT_ALL_RANKS) {
        complete_account(ledger, &ledger->accounts[rank], at_target);
    } else {
        int kept = 0;
        for (int i = 0; i < ledger->busy_count; i++) {
            struct account *account = &ledger->accounts[ledger->busy[i]];
            complete_account(ledger, account, at_target);
            account->listed = account->remote != 0;
            if (account->listed)
                ledger->busy[kept++] = ledger->busy[i];
        }
        ledger->busy_count = kept;
    }
    /* The moment is in `completions`, so what follows needs another. */
    if (strand_several)
        strand_tick();
}

void ledger_complete_request(struct open_request *request)
{
    struct ledger *ledger = request->ledger;
    if (!ledger) {
        clock_raise(strand_current()->clock, request->done);
        return;
    }
    share_completion(ledger);
    acquire_fetched(ledger, request->account);
    settle_request(request);
    if (strand_several)
        strand_tick();
}

bool ledger_any_pending(void)
{
    return pending_batches;
}
