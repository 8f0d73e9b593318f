/* Generalized requests, which the user's own code completes. */
#ifndef ORIEL_REQUEST_GENERALIZED_H
#define ORIEL_REQUEST_GENERALIZED_H

#include <mpi.h>

/* A null function does nothing. */
struct generalized_callbacks {
    MPI_Grequest_query_function *query;
    MPI_Grequest_free_function *release;
    MPI_Grequest_cancel_function *cancel;
    void *state;
};

MPI_Request generalized_start(const struct generalized_callbacks *callbacks);
int generalized_complete(MPI_Request handle);

#endif
