/* Handles and statuses as integers. */
#include <string.h>

#include "api/entry.h"
#include "object/handle.h"

/* Files and sessions have only their predefined handles. */
#define NO_TABLE HANDLE_KINDS

static void *from_int(enum handle_kind kind, int number)
{
    return kind == NO_TABLE ? (void *)(uintptr_t)(uint32_t)number : handle_from_int(kind, number);
}

#define CONVERSION(type, kind, to, from)  \
    API(to, type handle)                  \
    {                                     \
        return handle_to_int(handle);     \
    }                                     \
    API_RETURNING(type, from, int number) \
    {                                     \
        return from_int(kind, number);    \
    }

#define CONVERSIONS(name, type, kind)                    \
    CONVERSION(type, kind, name##_toint, name##_fromint) \
    CONVERSION(type, kind, name##_c2f, name##_f2c)

CONVERSIONS(Comm, MPI_Comm, HANDLE_COMM)
CONVERSIONS(Errhandler, MPI_Errhandler, HANDLE_ERRHANDLER)
CONVERSIONS(File, MPI_File, NO_TABLE)
CONVERSIONS(Group, MPI_Group, HANDLE_GROUP)
CONVERSIONS(Info, MPI_Info, HANDLE_INFO)
CONVERSIONS(Message, MPI_Message, HANDLE_MESSAGE)
CONVERSIONS(Op, MPI_Op, HANDLE_OP)
CONVERSIONS(Request, MPI_Request, HANDLE_REQUEST)
CONVERSIONS(Session, MPI_Session, NO_TABLE)
CONVERSIONS(Type, MPI_Datatype, HANDLE_DATATYPE)
CONVERSIONS(Win, MPI_Win, HANDLE_WIN)

_Static_assert(sizeof(MPI_Status) == MPI_F_STATUS_SIZE * sizeof(MPI_Fint), "one layout for both");

static int copy_status(void *to, const void *from)
{
    if (!to || !from)
        return FAIL(MPI_ERR_ARG, "a status is a null pointer or MPI_STATUS_IGNORE");
    memmove(to, from, sizeof(MPI_Status));
    return MPI_SUCCESS;
}

API(Status_c2f, const MPI_Status *c_status, MPI_Fint *f_status)
{
    return CALL_ANY_TIME(copy_status(f_status, c_status));
}

API(Status_f2c, const MPI_Fint *f_status, MPI_Status *c_status)
{
    return CALL_ANY_TIME(copy_status(c_status, f_status));
}
