/*
 * Lesson 5: requests. Rank 0 sends squares to rank 1 through two buffers, and fills the one while
 * the other is on its way.
 * The mistake: filling a buffer again before waiting for its request.
 */
#include "lesson.h"

enum { COUNT = 4 };

static void send_squares(MPI_Win win)
{
    int buffers[2];
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};

    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 1, 0, win);
    for (int i = 0; i < COUNT; i++) {
        int turn = i % 2;
        if (!mistake)
            MPI_Wait(&requests[turn], MPI_STATUS_IGNORE); /* the buffer is free again */
        buffers[turn] = i * i;
        if (mistake)
            MPI_Wait(&requests[turn], MPI_STATUS_IGNORE);
        MPI_Rput(&buffers[turn], 1, MPI_INT, 1, i, 1, MPI_INT, win, &requests[turn]);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Win_unlock(1, win); /* it is this, and no wait, that makes the data arrive */
}

int main(int argc, char **argv)
{
    lesson_begin(argc, argv);
    MPI_Win win;
    const int *squares = lesson_window("squares", COUNT, &win);
    if (rank == 0)
        send_squares(win);

    int sum = 0;
    for (int i = 0; i < COUNT; i++)
        sum += lesson_read(&squares[i], win);
    if (rank == 1)
        lesson_expect("the sum of the squares", sum, 0 + 1 + 4 + 9);
    MPI_Win_free(&win);
    return lesson_end();
}
