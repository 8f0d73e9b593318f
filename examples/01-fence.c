/*
 * Lesson 1: fences. Rank 0 puts a number into rank 1's window, between two fences.
 * The mistake: a barrier where the second fence belongs.
 */
#include "lesson.h"

int main(int argc, char **argv)
{
    lesson_begin(argc, argv);
    MPI_Win win;
    const int *mailbox = lesson_window("mailbox", 1, &win);
    const int answer = 42;

    MPI_Win_fence(0, win);
    if (rank == 0)
        MPI_Put(&answer, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
    if (mistake)
        MPI_Barrier(MPI_COMM_WORLD); /* the put has been issued, but need not have arrived */
    else
        MPI_Win_fence(0, win);
    if (rank == 1)
        lesson_expect("the number in the mailbox", *mailbox, answer);

    MPI_Win_fence(MPI_MODE_NOSUCCEED, win); /* the last one: no epoch follows */
    MPI_Win_free(&win);
    return lesson_end();
}
