/*
 * Lesson 9: dynamic windows. Rank 1 attaches an array of its own to a window that exists already,
 * and rank 0 reads the third element.
 * The mistake: an index as the displacement, as in other windows.
 */
#include "lesson.h"

int main(int argc, char **argv)
{
    lesson_begin(argc, argv);
    MPI_Win win;
    MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &win);
    MPI_Win_set_name(win, "primes");

    static int primes[] = {2, 3, 5, 7};
    MPI_Aint address = 0;
    if (rank == 1) {
        MPI_Win_attach(win, primes, sizeof primes);
        MPI_Get_address(primes, &address);
    }
    MPI_Bcast(&address, 1, MPI_AINT, 1, MPI_COMM_WORLD); /* only rank 1 knows where it lies */

    if (rank == 0) {
        int third;
        MPI_Aint displacement = mistake ? 2 : MPI_Aint_add(address, 2 * sizeof(int));
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, win);
        MPI_Get(&third, 1, MPI_INT, 1, displacement, 1, MPI_INT, win);
        MPI_Win_unlock(1, win);
        lesson_expect("the third prime", third, 5);
    }

    MPI_Barrier(MPI_COMM_WORLD); /* the array must stay attached until the get is complete */
    if (rank == 1)
        MPI_Win_detach(win, primes);
    MPI_Win_free(&win);
    return lesson_end();
}
