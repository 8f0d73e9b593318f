/*
 * Correct programs that leave lazy mode much to hold. Work that grew with the square of the backlog
 * would run into the time limit.
 *
 * test-run: 1 --lazy
 * test-run: 1 --lazy=3 -- random_accumulates_keep_their_order
 * test-not-with: --check
 */
#include "lazy.h"

enum { MANY = 250000 };

static const int one = 1;

static void fetches_pass_a_backlog(void)
{
    struct window w = window_open(FLAVOR_ALLOCATE, (2 * MANY + 1) * sizeof(int), sizeof(int));
    MPI_Win_lock_all(0, w.win);
    for (size_t i = 0; i < MANY; i++) {
        int old;
        put_int(&w, &one, rank, 1 + 2 * i);
        add_int(&w, &one, 2 + 2 * i);
        MPI_Fetch_and_op(&one, &old, MPI_INT, rank, 0, MPI_SUM, w.win);
        MPI_Win_flush_local(rank, w.win);
        EXPECT_EQ(old, i);
    }
    EXPECT_CELLS(&w, MANY, 0, 0);
    MPI_Win_unlock_all(w.win);
    for (size_t i = 1; i <= 2 * MANY; i++)
        EXPECT_EQ(window_int(&w, i), 1);
    window_close(&w);
}

/* Each wait brings one older fetch along. */
static void requests_end_out_of_order(void)
{
    struct window w = passive_open(FLAVOR_ALLOCATE);
    int *olds = zeroed(MANY, sizeof *olds);
    MPI_Request *requests = zeroed(MANY, sizeof *requests);
    for (int i = 0; i < MANY; i++)
        requests[i ^ 1] = fetch_add_int(&w, &one, &olds[i], 0);
    MPI_Waitall(MANY, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < MANY; i++)
        EXPECT_EQ(olds[i], i);
    free(requests);
    free(olds);
    passive_close(&w);
}

/* Swaps and replacements of random pairs of cells, against a model that does them at once. */
static void random_accumulates_keep_their_order(void)
{
    enum { STEPS = 5000, WIDTH = 200 };
    static int values[STEPS][2], olds[STEPS][2], expected[STEPS][2], model[WIDTH];
    static MPI_Request requests[STEPS];
    unsigned state = 1;
    struct window w = window_open(FLAVOR_ALLOCATE, sizeof model, sizeof(int));
    MPI_Win_lock_all(0, w.win);
    for (int step = 0; step < STEPS; step++) {
        int stride = 1 + rand_r(&state) % 5, first = rand_r(&state) % (WIDTH - stride);
        bool fetches = rand_r(&state) % 2;
        for (int i = 0; i < 2; i++) {
            expected[step][i] = fetches ? model[first + i * stride] : 0;
            model[first + i * stride] = values[step][i] = 2 * step + i;
        }
        MPI_Datatype pair;
        MPI_Type_vector(2, 1, stride, MPI_INT, &pair);
        MPI_Type_commit(&pair);
        if (fetches)
            MPI_Rget_accumulate(values[step], 2, MPI_INT, olds[step], 2, MPI_INT, rank, first, 1,
                                pair, MPI_REPLACE, w.win, &requests[step]);
        else
            MPI_Raccumulate(values[step], 2, MPI_INT, rank, first, 1, pair, MPI_REPLACE, w.win,
                            &requests[step]);
        MPI_Type_free(&pair);
        MPI_Wait(&requests[rand_r(&state) % (step + 1)], MPI_STATUS_IGNORE);
        if (rand_r(&state) % 500 == 0)
            (step % 2 ? MPI_Win_flush : MPI_Win_flush_local)(rank, w.win);
    }
    MPI_Win_unlock_all(w.win);
    MPI_Waitall(STEPS, requests, MPI_STATUSES_IGNORE);
    EXPECT(memcmp(olds, expected, sizeof olds) == 0);
    EXPECT(memcmp(w.base, model, sizeof model) == 0);
    window_close(&w);
}

static const struct test_case cases[] = {
    CASE(fetches_pass_a_backlog),
    CASE(requests_end_out_of_order),
    CASE(random_accumulates_keep_their_order),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
