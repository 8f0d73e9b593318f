/*
 * Lesson 6: atomics and their order. All ranks draw tickets from one counter at once. Then rank 1
 * sets the counter to 100 and, with no flush between, draws again.
 * The mistake: setting it with a put, which is neither atomic nor ordered.
 */
#include "lesson.h"

static int draw_ticket(MPI_Win win)
{
    int one = 1, ticket;
    MPI_Fetch_and_op(&one, &ticket, MPI_INT, 0, 0, MPI_SUM, win);
    MPI_Win_flush_local(0, win);
    return ticket;
}

int main(int argc, char **argv)
{
    lesson_begin(argc, argv);
    MPI_Win win;
    lesson_window("counter", 1, &win);
    const int restart = 100;

    MPI_Win_lock_all(0, win);
    int ticket = draw_ticket(win), sum;
    MPI_Win_flush(0, win);
    MPI_Allreduce(&ticket, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);

    if (rank == 1) {
        lesson_expect("the sum of the tickets", sum, size * (size - 1) / 2);
        if (mistake)
            MPI_Put(&restart, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
        else
            MPI_Accumulate(&restart, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_REPLACE, win);
        lesson_expect("the next ticket", draw_ticket(win), restart);
    }
    MPI_Win_unlock_all(win);

    MPI_Win_free(&win);
    return lesson_end();
}
