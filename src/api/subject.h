/* For the calls that communicators, datatypes and windows share. */
#ifndef ORIEL_API_SUBJECT_H
#define ORIEL_API_SUBJECT_H

#include "datatype/datatype.h"
#include "object/comm.h"

/* Finds an object of one of the three kinds, and makes it the subject of the current call. */
static inline int subject_find(enum handle_kind kind, void *handle, struct object **object)
{
    if (kind == HANDLE_COMM) {
        struct comm *comm;
        TRY(comm_subject(handle, &comm));
        *object = &comm->object;
    } else if (kind == HANDLE_WIN) {
        *object = handle_object(HANDLE_WIN, handle);
        if (!*object)
            return object_missing(HANDLE_WIN, handle);
        object_subject(*object);
    } else {
        struct datatype *type;
        TRY(datatype_find(handle, &type));
        *object = &type->object;
    }
    return MPI_SUCCESS;
}

#endif
