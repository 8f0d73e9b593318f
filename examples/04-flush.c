/*
 * Lesson 4: flush against flush_local. Rank 0 puts a number, then tells rank 1 that it is there.
 * The mistake: MPI_Win_flush_local, which says nothing about the target.
 */
#include "lesson.h"

int main(int argc, char **argv)
{
    lesson_begin(argc, argv);
    MPI_Win win;
    const int *mailbox = lesson_window("mailbox", 1, &win);
    const int answer = 42;

    MPI_Win_lock_all(0, win);
    if (rank == 0) {
        MPI_Put(&answer, 1, MPI_INT, 1, 0, 1, MPI_INT, win);
        if (mistake)
            MPI_Win_flush_local(1, win); /* the data has left */
        else
            MPI_Win_flush(1, win); /* the data has arrived */
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 1) {
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Win_sync(win); /* lets plain loads see what has arrived; see lesson 8 */
        lesson_expect("the number in the mailbox", *mailbox, answer);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_unlock_all(win);

    MPI_Win_free(&win);
    return lesson_end();
}
