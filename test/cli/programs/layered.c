/* A program for counting_layer.c to watch. It fails if its data does not arrive. */
#include <mpi.h>

int main(int argc, char **argv)
{
    MPI_Comm comm;
    MPI_Win win;
    MPI_Request requests[2];
    int rank, received[2] = {-1, -1}, done = 0, *window;

    MPI_Init(&argc, &argv);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_rank(comm, &rank);
    int other = 1 - rank;
    MPI_Win_allocate(sizeof(int), 1, MPI_INFO_NULL, comm, &window, &win);
    MPI_Win_lock_all(0, win);
    MPI_Rput(&rank, 1, MPI_INT, other, 0, 1, MPI_INT, win, &requests[0]);
    MPI_Irecv(&received[0], 1, MPI_INT, other, 0, comm, &requests[1]);
    MPI_Send(&rank, 1, MPI_INT, other, 0, comm);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Win_unlock_all(win);

    MPI_Irecv(&received[1], 1, MPI_INT, other, 0, comm, &requests[0]);
    MPI_Isend(&rank, 1, MPI_INT, other, 0, comm, &requests[1]);
    while (!done)
        MPI_Test(&requests[0], &done, MPI_STATUS_IGNORE);
    MPI_Wait(&requests[1], MPI_STATUS_IGNORE);

    int arrived = *window == other && received[0] == other && received[1] == other;
    MPI_Win_free(&win);
    MPI_Comm_free(&comm);
    MPI_Finalize();
    return !arrived;
}
