/* The refusing definitions of the functions that include/oriel/unsupported.h lists. */
#include "api/entry.h"
#include "object/comm.h"

#define REASON "Oriel does not provide this function"

/* The ways of refusing, as arguments of `refuse`. */
#define ON(comm) true, comm
#define ON_SELF ON(MPI_COMM_SELF)
#define GIVEN(errhandler) (errhandler) != MPI_ERRORS_RETURN, MPI_COMM_SELF
#define RETURN false, MPI_COMM_NULL

static int describe(MPI_Comm handle)
{
    struct comm *comm;
    /* Only to choose the error handler: a bad handle leaves that of errhandler_fallback. */
    if (!(call_mode & CALL_CLOSED))
        (void)comm_subject(handle, &comm);
    return FAIL(MPI_ERR_UNSUPPORTED_OPERATION, REASON);
}

static COLD int refuse(const char *name, const void *site, bool raise, MPI_Comm comm)
{
    int code = MPI_ERR_UNSUPPORTED_OPERATION;
    if (raise)
        code = CALL_AS(name, site, true, describe(comm));
    /* A fatal handler prints this line itself, and does not come back. */
    diag_print("%s: " REASON " [MPI_ERR_UNSUPPORTED_OPERATION]", name);
    return code;
}

#define UNWRAP(...) __VA_ARGS__
#define DEFINE_REFUSAL(name, how, parameters)   \
    API(name, UNWRAP parameters)                \
    {                                           \
        return refuse(API_NAME, API_SITE, how); \
    }

#pragma GCC diagnostic ignored "-Wunused-parameter"
ORIEL_UNSUPPORTED(DEFINE_REFUSAL)
