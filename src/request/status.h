/* The private part of MPI_Status: a count of bytes, and whether the operation was cancelled. */
#ifndef ORIEL_REQUEST_STATUS_H
#define ORIEL_REQUEST_STATUS_H

#include <mpi.h>
#include <string.h>

#include "base/compiler.h"

enum { STATUS_BYTES = 0, STATUS_CANCELLED = 2 }; /* positions in MPI_internal */

static inline size_t status_bytes(const MPI_Status *status)
{
    size_t bytes;
    memcpy(&bytes, &status->MPI_internal[STATUS_BYTES], sizeof bytes);
    return bytes;
}

static inline void status_set_bytes(MPI_Status *status, size_t bytes)
{
    memcpy(&status->MPI_internal[STATUS_BYTES], &bytes, sizeof bytes);
}

/* Accepts MPI_STATUS_IGNORE. Leaves MPI_ERROR alone, as the standard demands. */
static inline void status_set(MPI_Status *status, int source, int tag, size_t bytes)
{
    if (!status)
        return;
    status->MPI_SOURCE = source;
    status->MPI_TAG = tag;
    status->MPI_internal[STATUS_CANCELLED] = false;
    status_set_bytes(status, bytes);
}

/* For an operation that receives nothing. */
static inline void status_clear(MPI_Status *status)
{
    status_set(status, MPI_ANY_SOURCE, MPI_ANY_TAG, 0);
}

#endif
