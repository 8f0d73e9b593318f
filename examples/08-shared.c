/*
 * Lesson 8: shared windows and MPI_Win_sync. Rank 0 stores a number, and rank 1 loads it through a
 * plain pointer.
 * The mistake: taking MPI_Win_sync for a call that waits for the other rank.
 */
#include "lesson.h"

int main(int argc, char **argv)
{
    lesson_begin(argc, argv);
    MPI_Win win;
    MPI_Aint bytes = rank == 0 ? sizeof(int) : 0;
    int *number, unit;

    /* On a cluster, MPI_Comm_split_type gives a communicator whose ranks can share memory. */
    MPI_Win_allocate_shared(bytes, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &number, &win);
    MPI_Win_set_name(win, "board");
    MPI_Win_shared_query(win, 0, &bytes, &unit, &number); /* rank 0's memory, seen from here */

    MPI_Win_lock_all(MPI_MODE_NOCHECK, win);
    if (rank == 0)
        *number = 42;
    MPI_Win_sync(win); /* my stores come before what follows */
    if (!mistake)
        MPI_Barrier(MPI_COMM_WORLD); /* rank 0 has got this far */
    MPI_Win_sync(win);               /* my loads come after what went before */
    if (rank == 1)
        lesson_expect("the number on the board", *number, 42);
    MPI_Win_unlock_all(win);

    MPI_Win_free(&win);
    return lesson_end();
}
