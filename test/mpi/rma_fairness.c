/* Nobody starves for a lock, and a rank that waits does not shut others out for ever. */
/* test-run: 3,8 */
/* test-run: 2 -- waiters_get_past_a_writer_that_locks_again_at_once */
#include "flavors.h"

#include <unistd.h>

static void lock_to_read(const struct window *w, bool all)
{
    EXPECT_OK(all ? MPI_Win_lock_all(0, w->win) : MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, w->win));
}

static void unlock_after_reading(const struct window *w, bool all)
{
    EXPECT_OK(all ? MPI_Win_unlock_all(w->win) : MPI_Win_unlock(0, w->win));
}

static void write_one(const struct window *w)
{
    int one = 1;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w->win);
    put_int(w, &one, 0, 0);
    MPI_Win_unlock(0, w->win);
}

static int read_slowly(const struct window *w, bool all, useconds_t microseconds)
{
    int value;
    lock_to_read(w, all);
    get_int(w, &value, 0, 0);
    usleep(microseconds);
    unlock_after_reading(w, all);
    return value;
}

/* The readers overlap, and stop only once the writer has been in. */
static void writer_gets_past_overlapping_readers(void)
{
    for (int all = 0; all < 2; all++) {
        struct window w = window_open(FLAVOR_ALLOCATE, sizeof(int), sizeof(int));
        if (rank == 0) {
            usleep(10000);
            write_one(&w);
        }
        while (!read_slowly(&w, all, 2000 + 300 * (useconds_t)rank))
            continue;
        window_close(&w);
    }
}

/* The writer waits for rank 1, which holds its lock until rank 2 has read many times. */
static void readers_get_past_a_waiting_writer(void)
{
    for (int all = 0; all < 2; all++) {
        struct window w = window_open(FLAVOR_ALLOCATE, sizeof(int), sizeof(int));
        if (rank == 1)
            lock_to_read(&w, all);
        MPI_Barrier(MPI_COMM_WORLD);
        if (rank == 0) {
            write_one(&w);
        } else if (rank == 1) {
            MPI_Recv(NULL, 0, MPI_INT, 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
            unlock_after_reading(&w, all);
        } else if (rank == 2) {
            for (int i = 0; i < 200; i++)
                EXPECT_EQ(read_slowly(&w, all, 50), 0);
            MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
        }
        MPI_Barrier(MPI_COMM_WORLD);
        EXPECT_EQ(read_slowly(&w, all, 0), 1);
        window_close(&w);
    }
}

/* The lock is free only for nanoseconds at a time, far less than a sleeper needs to wake. */
static void waiters_get_past_a_writer_that_locks_again_at_once(void)
{
    enum { EXCLUSIVE, SHARED, ALL, KINDS, MOST_TURNS = 500 };
    for (int kind = 0; kind < KINDS; kind++) {
        struct window w = window_open(FLAVOR_ALLOCATE, sizeof(int), sizeof(int));
        int seen = 0;
        if (rank == 0)
            MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w.win);
        MPI_Barrier(MPI_COMM_WORLD);
        for (int turn = 0; rank == 0 && !seen; turn++) {
            EXPECT(turn < MOST_TURNS);
            usleep(3000);
            get_int(&w, &seen, 0, 0);
            MPI_Win_unlock(0, w.win);
            if (!seen)
                MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, w.win);
        }
        if (rank == 1 && kind == EXCLUSIVE) {
            write_one(&w);
        } else if (rank == 1) {
            lock_to_read(&w, kind == ALL);
            put_int(&w, &rank, 0, 0);
            unlock_after_reading(&w, kind == ALL);
        }
        window_close(&w);
    }
}

/* Rank 0 waits for rank 1, which holds its lock until rank 2 has locked another target often. */
static void writers_get_past_a_waiting_lock_all(void)
{
    struct window w = window_open(FLAVOR_ALLOCATE, sizeof(int), sizeof(int));
    if (rank == 1)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, w.win);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        EXPECT_EQ(read_slowly(&w, true, 0), 1);
    } else if (rank == 1) {
        MPI_Recv(NULL, 0, MPI_INT, 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Win_unlock(1, w.win);
    } else if (rank == 2) {
        usleep(20000);
        for (int i = 0; i < 200; i++)
            write_one(&w);
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    }
    window_close(&w);
}

static const struct test_case cases[] = {
    CASE(writer_gets_past_overlapping_readers),
    CASE(readers_get_past_a_waiting_writer),
    CASE(waiters_get_past_a_writer_that_locks_again_at_once),
    CASE(writers_get_past_a_waiting_lock_all),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
