/* Asks for a session without MPI_Init, with errors returned if there is an argument. */
#include <mpi.h>

int main(int argc, char **argv)
{
    (void)argv;
    MPI_Session session;
    MPI_Errhandler handler = argc > 1 ? MPI_ERRORS_RETURN : MPI_ERRORS_ARE_FATAL;
    int error_class;
    MPI_Error_class(MPI_Session_init(MPI_INFO_NULL, handler, &session), &error_class);
    return error_class == MPI_ERR_UNSUPPORTED_OPERATION ? 0 : 1;
}
