/* MPI_Win_shared_query, and loads and stores through the pointers that it gives. */
#include "flavors.h"

#include <unistd.h>

struct view {
    char *base;
    MPI_Aint bytes;
    int unit;
};

static struct view view_of(const struct window *w, int target)
{
    struct view view, again;
    MPI_Aint unit;
    MPI_Win_shared_query(w->win, target, &view.bytes, &view.unit, &view.base);
    MPI_Win_shared_query_c(w->win, target, &again.bytes, &unit, &again.base);
    EXPECT(again.bytes == view.bytes && unit == view.unit && again.base == view.base);
    return view;
}

/* Orders every rank's earlier stores before every rank's later loads, in a passive epoch. */
static void publish(const struct window *w)
{
    MPI_Win_sync(w->win);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_sync(w->win);
}

/* Odd sizes, and none for every third rank. */
static size_t uneven_bytes(int owner)
{
    return owner % 3 == 0 ? 0 : 1001 * (size_t)owner;
}

static void parts_are_contiguous(void)
{
    struct window w = window_open(FLAVOR_SHARED, uneven_bytes(rank), rank + 1);
    char *end = NULL;
    for (int target = 0; target < size; target++) {
        struct view view = view_of(&w, target);
        EXPECT_EQ(view.bytes, uneven_bytes(target));
        EXPECT_EQ(view.unit, target + 1);
        if (view.bytes == 0)
            continue;
        EXPECT(!end || view.base == end);
        EXPECT(target != rank || view.base == w.base);
        end = view.base + view.bytes;
    }
    window_close(&w);
}

static void an_empty_scattered_part_has_no_address(void)
{
    struct window w = window_open(FLAVOR_NONCONTIG, uneven_bytes(rank), 1);
    for (int target = 0; target < size; target++)
        EXPECT_EQ(view_of(&w, target).base == NULL, uneven_bytes(target) == 0);
    window_close(&w);
}

static void null_rank_names_the_first_part_with_memory(void)
{
    for (enum flavor flavor = FLAVOR_SHARED; flavor <= FLAVOR_NONCONTIG; flavor++) {
        struct window w = window_open(flavor, uneven_bytes(rank), rank + 1);
        struct view view = view_of(&w, MPI_PROC_NULL);
        EXPECT_EQ(view.bytes, size > 1 ? uneven_bytes(1) : 0);
        EXPECT(size == 1 || (view.base == view_of(&w, 1).base && view.unit == 2));
        window_close(&w);
    }
}

/* Memory from the library is always in reach. The program's own may be out of it, with size 0. */
static void stores_reach_other_ranks(void)
{
    FOR_EACH_WINDOW (w, 2 * sizeof(int), sizeof(int)) {
        if (window_is_dynamic(&w))
            continue;
        struct view next = view_of(&w, next_rank());
        int reached = next.bytes > 0, value = rank + 1, fetched;
        EXPECT(reached || w.flavor == FLAVOR_CREATE || w.flavor >= FLAVOR_CREATE_COPIED);
        EXPECT(!reached || next.bytes == (MPI_Aint)w.bytes);
        MPI_Win_lock_all(MPI_MODE_NOCHECK, w.win);
        if (reached)
            memcpy(next.base, &value, sizeof value);
        else
            put_int(&w, &value, next_rank(), 0);
        put_int(&w, &value, next_rank(), 1);
        MPI_Win_flush(next_rank(), w.win);
        publish(&w);
        EXPECT_EQ(window_int(&w, 0), previous_rank() + 1);
        EXPECT(!reached || ((int *)next.base)[1] == value);
        get_int(&w, &fetched, next_rank(), 0);
        MPI_Win_unlock_all(w.win);
        EXPECT_EQ(fetched, value);
    }
}

static void fences_order_stores(void)
{
    struct window w = window_open(FLAVOR_SHARED, sizeof(int), sizeof(int));
    int *all = (int *)w.base - rank;
    for (int round = 1; round <= 50; round++) {
        all[(rank + round) % size] = round * size + rank;
        MPI_Win_fence(0, w.win);
        for (int writer = 0; writer < size; writer++)
            EXPECT_EQ(all[(writer + round) % size], round * size + writer);
        MPI_Win_fence(0, w.win);
    }
    window_close(&w);
}

/* No operation stands between the start and the store, so the start itself must wait. */
static void a_start_holds_stores_back_until_the_post(void)
{
    MPI_Group from = world_subgroup((int[]){previous_rank()}, 1);
    MPI_Group to = world_subgroup((int[]){next_rank()}, 1);
    for (enum flavor flavor = FLAVOR_ALLOCATE; flavor <= FLAVOR_NONCONTIG; flavor++) {
        struct window w = window_open(flavor, sizeof(int), sizeof(int));
        int *there = (int *)view_of(&w, next_rank()).base;
        if (rank == 0)
            usleep(10000);
        *(int *)w.base = -1;
        MPI_Win_post(from, 0, w.win);
        MPI_Win_start(to, 0, w.win);
        *there = rank;
        MPI_Win_complete(w.win);
        MPI_Win_wait(w.win);
        EXPECT_EQ(*(int *)w.base, previous_rank());
        window_close(&w);
    }
    MPI_Group_free(&from);
    MPI_Group_free(&to);
}

static void exclusive_locks_guard_stores(void)
{
    enum { ROUNDS = 300 };
    struct window w = window_open(FLAVOR_NONCONTIG, sizeof(int), sizeof(int));
    int *counter = (int *)view_of(&w, 0).base, total;
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w.win);
        ++*counter;
        MPI_Win_unlock(0, w.win);
    }
    window_load(&w, &total);
    EXPECT_EQ(total, rank == 0 ? ROUNDS * size : 0);
    window_close(&w);
}

static const struct test_case cases[] = {
    CASE(parts_are_contiguous),
    CASE(an_empty_scattered_part_has_no_address),
    CASE(null_rank_names_the_first_part_with_memory),
    CASE(stores_reach_other_ranks),
    CASE(fences_order_stores),
    CASE(a_start_holds_stores_back_until_the_post),
    CASE(exclusive_locks_guard_stores),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
