/*
 * Lesson 3: locks. Each rank pays 10 into an account on rank 0, which takes no part in that.
 * The mistake: using the result of a get before anything has completed it.
 */
#include "lesson.h"

int main(int argc, char **argv)
{
    lesson_begin(argc, argv);
    MPI_Win win;
    const int *account = lesson_window("account", 1, &win);
    int before = 0, after;

    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, win);
    MPI_Get(&before, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
    if (!mistake)
        MPI_Win_flush(0, win); /* only now does `before` hold the balance */
    after = before + 10;
    MPI_Put(&after, 1, MPI_INT, 0, 0, 1, MPI_INT, win);
    MPI_Win_unlock(0, win); /* completes the put, then lets the next rank in */

    int balance = lesson_read(account, win);
    if (rank == 0)
        lesson_expect("the balance", balance, 10 * size);
    MPI_Win_free(&win);
    return lesson_end();
}
