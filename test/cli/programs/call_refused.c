/*
 * Calls the functions that its arguments name, and prints for each its name and how the refusal
 * arrived: "raised" through the communicator's error handler, or only "returned".
 */
#include <mpi.h>

#include <dlfcn.h>
#include <stdio.h>

/* As wide as the widest refused function. A refusal reads no argument but a handle. */
typedef int any_function(MPI_Comm, MPI_Comm, MPI_Comm, MPI_Comm, MPI_Comm, MPI_Comm, MPI_Comm,
                         MPI_Comm, MPI_Comm, MPI_Comm, MPI_Comm, MPI_Comm, MPI_Comm);

static int raised;

static void count_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    (void)code;
    raised++;
}

static const char *outcome_of(const char *name)
{
    any_function *function = (any_function *)dlsym(RTLD_DEFAULT, name);
    if (!function)
        return "absent";

    MPI_Comm c = MPI_COMM_SELF;
    int error_class;
    raised = 0;
    MPI_Error_class(function(c, c, c, c, c, c, c, c, c, c, c, c, c), &error_class);
    if (error_class != MPI_ERR_UNSUPPORTED_OPERATION || raised > 1)
        return "wrong";
    return raised ? "raised" : "returned";
}

int main(int argc, char **argv)
{
    MPI_Errhandler handler;
    MPI_Init(&argc, &argv);
    MPI_Comm_create_errhandler(count_error, &handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
    MPI_Errhandler_free(&handler);

    for (int i = 1; i < argc; i++)
        printf("%s %s\n", argv[i], outcome_of(argv[i]));
    MPI_Finalize();
    return 0;
}
