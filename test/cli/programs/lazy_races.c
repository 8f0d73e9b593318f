/* Rank 0 prints the outcomes of conflicting operations, which show the order of lazy mode. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PUTS, REPLACES, ORIGINS, CELLS };

static const int values[] = {1, 2, 3, 4, 5, 6, 7, 8};

static void race(int rank, const int *cells, MPI_Win win)
{
    int read = -1;
    MPI_Win_fence(0, win);
    for (int i = 0; rank == 0 && i < 8; i++) {
        MPI_Put(&values[i], 1, MPI_INT, 0, PUTS, 1, MPI_INT, win);
        MPI_Accumulate(&values[i], 1, MPI_INT, 0, REPLACES, 1, MPI_INT, MPI_REPLACE, win);
    }
    MPI_Put(&values[rank], 1, MPI_INT, 0, ORIGINS, 1, MPI_INT, win);
    MPI_Get(&read, 1, MPI_INT, 0, ORIGINS, 1, MPI_INT, win);
    MPI_Win_fence(0, win);
    if (rank == 0)
        printf("puts %d replaces %d origins %d read %d\n", cells[PUTS], cells[REPLACES],
               cells[ORIGINS], read);
}

/* Accumulates `count` ints more often than there is room for copies. */
static int flood(int *cells, int count, MPI_Win win)
{
    enum { ROUNDS = 9 };
    int *ones = calloc((size_t)count, sizeof *ones);
    ones[count - 1] = 1;
    MPI_Win_lock_all(0, win);
    for (int i = 0; i < ROUNDS; i++) {
        MPI_Accumulate(ones, count, MPI_INT, 0, 0, count, MPI_INT, MPI_SUM, win);
        MPI_Win_flush_local(0, win);
    }
    MPI_Win_unlock_all(win);
    free(ones);
    return cells[count - 1] != ROUNDS;
}

/* Accumulates more in one start epoch than the shared memory of a small job could carry. */
static int flood_start(int *cells, int count, MPI_Win win)
{
    enum { ROUNDS = 5 };
    MPI_Group self;
    int *ones = calloc((size_t)count, sizeof *ones);
    ones[count - 1] = 1;
    MPI_Win_get_group(win, &self);
    MPI_Win_post(self, 0, win);
    MPI_Win_start(self, 0, win);
    for (int i = 0; i < ROUNDS; i++)
        MPI_Accumulate(ones, count, MPI_INT, 0, 0, count, MPI_INT, MPI_SUM, win);
    MPI_Win_complete(win);
    MPI_Win_wait(win);
    MPI_Group_free(&self);
    free(ones);
    return cells[count - 1] != ROUNDS;
}

/* The argument is "flood", "flood-start", "unfinished", or the hint accumulate_ordering. */
int main(int argc, char **argv)
{
    const char *mode = argc > 1 ? argv[1] : "rar,raw,war,waw";
    int count = strncmp(mode, "flood", 5) == 0 ? 16 << 20 : CELLS;
    int rank, *cells, status = 0;
    MPI_Info info;
    MPI_Win win;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Info_create(&info);
    MPI_Info_set(info, "accumulate_ordering", mode);
    MPI_Win_allocate(count * (MPI_Aint)sizeof(int), sizeof(int), info, MPI_COMM_WORLD, &cells,
                     &win);
    MPI_Info_free(&info);
    memset(cells, 0, (size_t)count * sizeof(int));

    if (count > CELLS)
        status = (strcmp(mode, "flood") == 0 ? flood : flood_start)(cells, count, win);
    else
        race(rank, cells, win);
    if (strcmp(mode, "unfinished") == 0)
        MPI_Put(values, 1, MPI_INT, 0, PUTS, 1, MPI_INT, win);
    else
        MPI_Win_free(&win);
    MPI_Finalize();
    return status;
}
