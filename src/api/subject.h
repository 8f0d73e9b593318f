/* For the calls that communicators, datatypes and windows share. */
#ifndef ORIEL_API_SUBJECT_H
#define ORIEL_API_SUBJECT_H

#include "datatype/datatype.h"
#include "object/comm.h"
#include "rma/window.h"

/* Finds an object of one of the three kinds, and makes it the subject of the current call. */
static inline int subject_find(enum handle_kind kind, void *handle, struct object **object)
{
    if (kind == HANDLE_COMM) {
        struct comm *comm;
        TRY(comm_subject(handle, &comm));
        *object = &comm->object;
    } else if (kind == HANDLE_WIN) {
        struct window *window;
        TRY(window_subject(handle, &window));
        *object = &window->object;
    } else {
        struct datatype *type;
        TRY(datatype_find(handle, &type));
        *object = &type->object;
    }
    return MPI_SUCCESS;
}

#endif
