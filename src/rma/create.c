/*
 * The making of a window, in three exchanges: every rank makes its offer, rank 0 allocates one
 * range for the control block and all allocated memory, and every rank reports whether it could map
 * it.
 */
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "collective/collective.h"
#include "rma/hints.h"
#include "rma/memory.h"
#include "rma/region.h"
#include "rma/window.h"

struct offer {
    int error;
    int flavor;
    bool scattered; /* it accepts gaps between the ranks' parts */
    size_t size;
    size_t unit;
    size_t alignment;
    uintptr_t address; /* of its memory, in its own process */
    uintptr_t probe;   /* an address that is surely readable there */
    uint64_t record;
};

struct creation {
    struct comm *comm;
    struct window *window;
    struct offer own;
    struct offer *offers;
    size_t *starts; /* of each rank's part in the range */
    size_t alignment;
    bool scattered; /* every rank accepts gaps */
};

static int make_offer(struct window *window, const struct window_plan *plan, struct offer *offer)
{
    TRY(plan->error);
    TRY(hints_begin(window, plan->info));
    TRY(memory_alignment(plan->info, &offer->alignment));
    offer->flavor = plan->flavor;
    offer->scattered =
        plan->flavor != MPI_WIN_FLAVOR_SHARED || info_is_true(plan->info, "alloc_shared_noncontig");
    offer->size = (size_t)plan->size;
    offer->unit = (size_t)plan->unit;
    offer->address = (uintptr_t)plan->base;
    offer->probe = (uintptr_t)&job;

    if (plan->flavor == MPI_WIN_FLAVOR_CREATE && plan->size > 0) {
        TRY(region_expose(window, plan->base, offer->size, &window->region));
        offer->record = window->region->offset;
    }
    return MPI_SUCCESS;
}

/* Shares the offers, and fails if any rank has. */
static int exchange_offers(struct creation *creation)
{
    const struct offer *own = &creation->own;
    TRY(collective_allgather_bytes(creation->comm, own, creation->offers, sizeof *own));
    TRY(own->error);
    for (int rank = 0; rank < creation->comm->size; rank++) {
        const struct offer *offer = &creation->offers[rank];
        if (offer->error)
            return FAIL(offer->error, "rank %d %s", rank,
                        offer->error == MPI_ERR_NO_MEM
                            ? "could not get the memory or address space for the window"
                            : "gave an invalid argument for the window");
        if (offer->flavor != own->flavor)
            return FAIL(MPI_ERR_NOT_SAME, "rank %d is making another flavor of window", rank);
    }
    return MPI_SUCCESS;
}

/* Every rank computes the same layout. A sum past any machine's memory stops growing. */
static void lay_out(struct creation *creation)
{
    const size_t too_much = (size_t)1 << 60;
    struct window *window = creation->window;
    creation->scattered = true;
    creation->alignment = CACHE_LINE;
    for (int rank = 0; rank < window->size; rank++) {
        creation->scattered &= creation->offers[rank].scattered;
        creation->alignment = max_size(creation->alignment, creation->offers[rank].alignment);
    }
    hints_record_layout(window, creation->scattered, creation->own.alignment);

    size_t end = control_bytes(window->size);
    for (int rank = 0; window_flavor_allocates(window->flavor) && rank < window->size; rank++) {
        size_t size = creation->offers[rank].size;
        /* Whole pages can be placed near their rank. */
        size_t unit = max_size(creation->alignment, size >= 16 * KIB ? segment_page_size() : 1);
        if (creation->scattered || rank == 0)
            end = round_up(end, unit);
        creation->alignment = max_size(creation->alignment, rank == 0 ? unit : 1);
        creation->starts[rank] = end;
        end = min_size(end + size, too_much);
    }
    window->bytes = round_up(end, CACHE_LINE);
}

static int map_range(struct creation *creation)
{
    struct window *window = creation->window;
    window->control = segment_map(window->offset, window->bytes, creation->alignment);
    return window->control ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

static int allocate_range(struct creation *creation)
{
    struct window *window = creation->window;
    window->id = job_new_ids(1);
    window->offset = segment_alloc(window->bytes, creation->alignment);
    if (!window->offset)
        return MPI_ERR_NO_MEM;
    TRY(map_range(creation));
    if (window->bytes <= SEGMENT_POOLED)
        memset(window->control, 0, control_bytes(window->size));
    return MPI_SUCCESS;
}

/* A failure to get the range is left in the offer, for the last exchange. */
static int share_range(struct creation *creation)
{
    struct window *window = creation->window;
    if (window->rank == 0)
        creation->own.error = allocate_range(creation);
    uint64_t news[] = {creation->own.error ? 0 : window->offset, window->id};
    TRY(collective_bcast_bytes(creation->comm, news, sizeof news, 0));
    if (window->rank != 0 && news[0]) {
        window->offset = news[0];
        window->id = news[1];
        creation->own.error = map_range(creation);
    }
    if (window->control && window_flavor_allocates(window->flavor)) {
        char *part = (char *)window->control + creation->starts[window->rank];
        creation->own.address = (uintptr_t)part;
        segment_bind_near(part, creation->own.size);
        /* Other libraries give fresh pages, so programs count on zeros. */
        if (window->bytes <= SEGMENT_POOLED)
            memset(part, 0, creation->own.size);
    }
    return MPI_SUCCESS;
}

static void learn_target(struct creation *creation, int rank)
{
    struct window *window = creation->window;
    struct target *target = &window->targets[rank];
    const struct offer *offer = &creation->offers[rank];
    target->size = offer->size;
    target->unit = offer->unit;
    target->address = offer->address;
    target->record = offer->record;
    /* An empty part has an address only among contiguous ones. Programs test for NULL. */
    if (window_flavor_allocates(window->flavor) && (offer->size || !creation->scattered)) {
        target->base = (char *)window->control + creation->starts[rank];
        target->open = offer->size;
    }
}

static int negotiate(struct creation *creation, const struct window_plan *plan)
{
    struct window *window = creation->window;
    creation->own.error = make_offer(window, plan, &creation->own);
    TRY(exchange_offers(creation));
    lay_out(creation);
    TRY(share_range(creation));

    /* Each rank tries one other, so that all know of a denial before any goes off to compute. */
    bool copies = !window_flavor_allocates(window->flavor) && window->size > 1;
    if (copies) {
        int next = (window->rank + 1) % window->size;
        remote_probe(window->targets[next].job_rank, creation->offers[next].probe);
    }
    TRY(exchange_offers(creation));
    if (copies)
        remote_serve_if_needed();

    for (int rank = 0; rank < window->size; rank++)
        learn_target(creation, rank);
    return MPI_SUCCESS;
}

int window_create(struct comm *comm, const struct window_plan *plan, struct window **created)
{
    struct window *window = window_new(comm, plan->flavor);
    struct creation creation;
    memset(&creation, 0, sizeof creation); /* the offer's padding travels too */
    creation.comm = comm;
    creation.window = window;
    creation.offers = must_calloc((size_t)comm->size, sizeof *creation.offers);
    creation.starts = must_calloc((size_t)comm->size, sizeof *creation.starts);
    int error = negotiate(&creation, plan);
    free(creation.offers);
    free(creation.starts);
    if (error) {
        window_destroy(window);
        return error;
    }

    window->base = (void *)creation.own.address;
    window->base_size = plan->size;
    window->base_unit = plan->unit <= INT_MAX ? (int)plan->unit : MPI_UNDEFINED;
    window->fast_ranks = call_mode & CALL_OBSERVED ? 0 : (unsigned)window->size;
    object_init(&window->object, HANDLE_WIN, handle_new(HANDLE_WIN, window));
    EVENT(EVENT_AFTER_CREATE, window, .detail = comm);
    *created = window;
    return MPI_SUCCESS;
}
