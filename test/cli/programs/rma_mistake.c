/* Rank 0 makes the mistake that the argument names, on a window of 16 ints called "halo". */
#include <mpi.h>

#include <string.h>

enum { CELLS = 16 };

static const char *mistake = "";
static int data[4 * CELLS];

static int asked(const char *name)
{
    return strcmp(mistake, name) == 0;
}

static void under_a_lock(MPI_Win win)
{
    MPI_Request request;
    if (asked("range"))
        MPI_Put(data, 8, MPI_INT, 1, 56, 8, MPI_INT, win);
    if (asked("rank"))
        MPI_Get(data, 1, MPI_INT, 2, 0, 1, MPI_INT, win);
    if (asked("displacement"))
        MPI_Rput(data, 1, MPI_INT, 1, -3, 1, MPI_INT, win, &request);
    if (asked("count"))
        MPI_Put(data, 3, MPI_INT, 1, 0, 2, MPI_INT, win);
    if (asked("types"))
        MPI_Accumulate(data, 1, MPI_FLOAT, 1, 0, 1, MPI_INT, MPI_SUM, win);
    if (asked("operation"))
        MPI_Fetch_and_op(data, data + 2, MPI_DOUBLE, 1, 0, MPI_BOR, win);
    if (asked("target"))
        MPI_Put(data, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
    if (asked("free"))
        MPI_Win_free(&win);
}

int main(int argc, char **argv)
{
    MPI_Win win;
    int rank, *cells;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(CELLS * sizeof(int), sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &win);
    MPI_Win_set_name(win, "halo");
    if (rank == 0 && argc > 1)
        mistake = argv[1];
    if (asked("epoch"))
        MPI_Put(data, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
    under_a_lock(win);
    MPI_Win_unlock(1, win);
    MPI_Win_free(&win);
    MPI_Finalize();
    return 0;
}
