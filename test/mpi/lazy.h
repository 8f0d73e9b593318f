/* For the tests of lazy mode: windows of a few ints, on which each rank acts on the next. */
#ifndef TEST_MPI_LAZY_H
#define TEST_MPI_LAZY_H

#include <time.h>

#include "flavors.h"

enum { CELLS = 8 };

/* A zeroed window, within MPI_Win_lock_all. */
static inline struct window passive_open(enum flavor flavor)
{
    struct window w = window_open(flavor, CELLS * sizeof(int), sizeof(int));
    MPI_Win_lock_all(0, w.win);
    return w;
}

static inline void passive_close(struct window *w)
{
    MPI_Win_unlock_all(w->win);
    window_close(w);
}

static inline void passive_advance(struct window *w)
{
    MPI_Win_unlock_all(w->win);
    window_advance(w);
    if (w->win != MPI_WIN_NULL)
        MPI_Win_lock_all(0, w->win);
}

#define FOR_EACH_PASSIVE_WINDOW(w) \
    for (struct window w = passive_open(0); w.win != MPI_WIN_NULL; passive_advance(&w))

/* Collective: the first ints of each rank's memory, between two barriers. */
#define EXPECT_CELLS(w, ...) \
    expect_cells(__FILE__, __LINE__, w, (int[]){__VA_ARGS__}, COUNT_OF(((int[]){__VA_ARGS__})))

static inline void expect_cells(const char *file, int line, const struct window *w,
                                const int *expected, size_t count)
{
    MPI_Barrier(MPI_COMM_WORLD);
    for (size_t i = 0; i < count; i++)
        if (window_int(w, i) != expected[i])
            harness_fail(file, line, "cell %zu is %d, expected %d", i, window_int(w, i),
                         expected[i]);
    MPI_Barrier(MPI_COMM_WORLD);
}

/* Collective: a plain store, between two barriers. */
static inline void set_cell(const struct window *w, size_t index, int value)
{
    MPI_Barrier(MPI_COMM_WORLD);
    ((int *)w->base)[index] = value;
    MPI_Barrier(MPI_COMM_WORLD);
}

static inline void set_ordering(const struct window *w, const char *ordering)
{
    MPI_Info info;
    MPI_Info_create(&info);
    MPI_Info_set(info, "accumulate_ordering", ordering);
    MPI_Win_set_info(w->win, info);
    MPI_Info_free(&info);
}

static inline void add_int(const struct window *w, const int *value, size_t index)
{
    MPI_Accumulate(value, 1, MPI_INT, next_rank(), window_disp(w, next_rank(), index), 1, MPI_INT,
                   MPI_SUM, w->win);
}

static inline MPI_Request fetch_add_int(const struct window *w, const int *value, int *old,
                                        size_t index)
{
    MPI_Request request;
    MPI_Rget_accumulate(value, 1, MPI_INT, old, 1, MPI_INT, next_rank(),
                        window_disp(w, next_rank(), index), 1, MPI_INT, MPI_SUM, w->win, &request);
    return request;
}

#endif
