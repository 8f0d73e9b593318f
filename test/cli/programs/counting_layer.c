/*
 * A profiling library that logs the calls that it sees, and gives the program requests of its own
 * in place of the real ones. It also wraps calls that a library might be tempted to use inside.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char calls[1024];

static void note(const char *name)
{
    size_t length = strlen(calls);
    snprintf(calls + length, sizeof calls - length, " %s", name);
}

static int disguise(int code, MPI_Request *request)
{
    MPI_Request *real = malloc(sizeof *real);
    *real = *request;
    *request = (MPI_Request)real;
    return code;
}

static void reveal(MPI_Request *request)
{
    MPI_Request *real = (MPI_Request *)*request;
    *request = *real;
    free(real);
}

#define WRAP(name, parameters, result) \
    int MPI_##name parameters          \
    {                                  \
        note(#name);                   \
        return result;                 \
    }

/* clang-format off */
WRAP(Init, (int *argc, char ***argv), PMPI_Init(argc, argv))
WRAP(Comm_rank, (MPI_Comm comm, int *rank), PMPI_Comm_rank(comm, rank))
WRAP(Comm_dup, (MPI_Comm comm, MPI_Comm *copy), PMPI_Comm_dup(comm, copy))
WRAP(Comm_free, (MPI_Comm *comm), PMPI_Comm_free(comm))
WRAP(Barrier, (MPI_Comm comm), PMPI_Barrier(comm))
WRAP(Bcast, (void *data, int count, MPI_Datatype type, int root, MPI_Comm comm),
     PMPI_Bcast(data, count, type, root, comm))
WRAP(Win_allocate, (MPI_Aint size, int unit, MPI_Info info, MPI_Comm comm, void *base, MPI_Win *win),
     PMPI_Win_allocate(size, unit, info, comm, base, win))
WRAP(Win_free, (MPI_Win *win), PMPI_Win_free(win))
WRAP(Isend, (const void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
             MPI_Request *request),
     disguise(PMPI_Isend(data, count, type, rank, tag, comm, request), request))
WRAP(Irecv, (void *data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm comm,
             MPI_Request *request),
     disguise(PMPI_Irecv(data, count, type, rank, tag, comm, request), request))
WRAP(Rput, (const void *data, int count, MPI_Datatype type, int rank, MPI_Aint disp,
            int target_count, MPI_Datatype target_type, MPI_Win win, MPI_Request *request),
     disguise(PMPI_Rput(data, count, type, rank, disp, target_count, target_type, win, request),
              request))
WRAP(Wait, (MPI_Request *request, MPI_Status *status),
     (reveal(request), PMPI_Wait(request, status)))
/* clang-format on */

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[])
{
    note("Waitall");
    for (int i = 0; i < count; i++)
        reveal(&requests[i]);
    return PMPI_Waitall(count, requests, statuses);
}

/* Only the test that succeeds is logged, since the number of others varies. */
int MPI_Test(MPI_Request *request, int *done, MPI_Status *status)
{
    int code = PMPI_Test((MPI_Request *)*request, done, status);
    if (*done) {
        note("Test");
        reveal(request);
    }
    return code;
}

int MPI_Finalize(void)
{
    int code = PMPI_Finalize();
    printf("saw%s Finalize\n", calls);
    return code;
}
