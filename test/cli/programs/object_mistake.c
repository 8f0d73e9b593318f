/* Makes the mistake that its argument names, under the default error handler. */
#include <mpi.h>
#include <string.h>

static void misuse_handles(const char *mistake)
{
    MPI_Comm comm;
    MPI_Group group;
    int number;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Comm_group(comm, &group);
    if (strcmp(mistake, "named") == 0)
        MPI_Comm_set_name(comm, "rows");
    if (strcmp(mistake, "named") == 0 || strcmp(mistake, "unnamed") == 0)
        MPI_Cartdim_get(comm, &number);
    if (strcmp(mistake, "null") == 0)
        MPI_Comm_size(MPI_COMM_NULL, &number);
    if (strcmp(mistake, "confused") == 0)
        MPI_Comm_size((MPI_Comm)group, &number);
    if (strcmp(mistake, "foreign") == 0)
        MPI_Comm_size((MPI_Comm)0x44000000, &number);
    MPI_Comm copy = comm;
    MPI_Comm_free(&comm);
    if (strcmp(mistake, "freed") == 0)
        MPI_Comm_size(copy, &number);
}

int main(int argc, char **argv)
{
    const char *mistake = argc > 1 ? argv[1] : "";
    int number;
    if (strcmp(mistake, "early") == 0)
        MPI_Comm_rank(MPI_COMM_WORLD, &number);
    MPI_Init(&argc, &argv);
    misuse_handles(mistake);
    if (strcmp(mistake, "own") == 0) {
        MPI_Add_error_class(&number);
        MPI_Add_error_string(number, "the mesh is torn");
        MPI_Comm_call_errhandler(MPI_COMM_WORLD, number);
    }
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Finalize();
    if (strcmp(mistake, "late") == 0)
        MPI_Barrier(MPI_COMM_WORLD);
    return 0;
}
