/* Helpers for the tests of communicators and other objects. */
#ifndef TEST_MPI_OBJECTS_H
#define TEST_MPI_OBJECTS_H

#include "harness.h"

/* Communicators made from now on inherit this, and errors without an object follow it. */
static inline void return_errors(void)
{
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
}

static inline int rank_in(MPI_Comm comm)
{
    int result = -1;
    EXPECT_OK(MPI_Comm_rank(comm, &result));
    return result;
}

static inline int size_of(MPI_Comm comm)
{
    int result = -1;
    EXPECT_OK(MPI_Comm_size(comm, &result));
    return result;
}

static inline int likeness(MPI_Comm a, MPI_Comm b)
{
    int result = -1;
    EXPECT_OK(MPI_Comm_compare(a, b, &result));
    return result;
}

/* The value, valid until the next call, or "(none)". */
static inline const char *info_value(MPI_Info info, const char *key)
{
    static char value[MPI_MAX_INFO_VAL + 1];
    int room = sizeof value, found;
    EXPECT_OK(MPI_Info_get_string(info, key, &room, value, &found));
    return found ? value : "(none)";
}

#endif
