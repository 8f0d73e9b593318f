/* Put, get and the accumulates. */
#include "api/entry.h"
#include "rma/fast.h"

static NOINLINE int issue(const char *name, const void *site, const struct given *given)
{
    if (fast_any_types(given))
        return MPI_SUCCESS;
    return CALL_AS(name, site, false, WHEN_OPEN(operation_issue(given)));
}

ALWAYS_INLINE int operate(const char *name, struct given given)
{
    if (LIKELY(fast_operation(given)))
        return MPI_SUCCESS;
    /* A copy, so that the arguments stay in registers until the fast path declines. */
    struct given copy = given;
    return issue(name, API_SITE, &copy); /* inlined, this is the entry point's */
}

#define OPERATE(...)                                                   \
    operate(API_NAME, (struct given){__VA_ARGS__, .rank = target_rank, \
                                     .displacement = target_disp, .window = win})

#define ORIGIN                                     \
    {                                              \
        origin_addr, origin_count, origin_datatype \
    }
#define RESULT                                     \
    {                                              \
        result_addr, result_count, result_datatype \
    }
#define TARGET                              \
    {                                       \
        NULL, target_count, target_datatype \
    }
#define REQUESTED .requested = true, .request = request

#define ORIGIN_PARAMETERS(Count) void *origin_addr, Count origin_count, MPI_Datatype origin_datatype
#define RESULT_PARAMETERS(Count) void *result_addr, Count result_count, MPI_Datatype result_datatype
#define TARGET_PARAMETERS(Count) \
    int target_rank, MPI_Aint target_disp, Count target_count, MPI_Datatype target_datatype

#define PUT_PARAMETERS(Count) const ORIGIN_PARAMETERS(Count), TARGET_PARAMETERS(Count)
#define GET_PARAMETERS(Count) ORIGIN_PARAMETERS(Count), TARGET_PARAMETERS(Count)
#define ACCUMULATE_PARAMETERS(Count) PUT_PARAMETERS(Count), MPI_Op op
#define GET_ACCUMULATE_PARAMETERS(Count) \
    const ORIGIN_PARAMETERS(Count), RESULT_PARAMETERS(Count), TARGET_PARAMETERS(Count), MPI_Op op

/* Defines a call and its request-based form, given the members of their struct given. */
#define TWO_FORMS(name, request_name, PARAMETERS, Count, ...)               \
    API(name, PARAMETERS(Count), MPI_Win win)                               \
    {                                                                       \
        return OPERATE(__VA_ARGS__, .target = TARGET);                      \
    }                                                                       \
    API(request_name, PARAMETERS(Count), MPI_Win win, MPI_Request *request) \
    {                                                                       \
        return OPERATE(__VA_ARGS__, .target = TARGET, REQUESTED);           \
    }

#define FOUR_FORMS(name, request_name, PARAMETERS, ...)         \
    TWO_FORMS(name, request_name, PARAMETERS, int, __VA_ARGS__) \
    TWO_FORMS(name##_c, request_name##_c, PARAMETERS, MPI_Count, __VA_ARGS__)

FOUR_FORMS(Put, Rput, PUT_PARAMETERS, OPERATION_PUT, .origin = ORIGIN)
FOUR_FORMS(Get, Rget, GET_PARAMETERS, OPERATION_GET, .result = ORIGIN)
FOUR_FORMS(Accumulate, Raccumulate, ACCUMULATE_PARAMETERS, OPERATION_ACCUMULATE, .origin = ORIGIN,
           .op = op)
FOUR_FORMS(Get_accumulate, Rget_accumulate, GET_ACCUMULATE_PARAMETERS, OPERATION_GET_ACCUMULATE,
           .origin = ORIGIN, .result = RESULT, .op = op)

#define SINGLE                                                                                  \
    .single = true, .origin = {origin_addr, 1, datatype}, .result = {result_addr, 1, datatype}, \
    .target = {NULL, 1, datatype}

API(Fetch_and_op, const void *origin_addr, void *result_addr, MPI_Datatype datatype,
    int target_rank, MPI_Aint target_disp, MPI_Op op, MPI_Win win)
{
    return OPERATE(OPERATION_GET_ACCUMULATE, SINGLE, .op = op);
}

API(Compare_and_swap, const void *origin_addr, const void *compare_addr, void *result_addr,
    MPI_Datatype datatype, int target_rank, MPI_Aint target_disp, MPI_Win win)
{
    return OPERATE(OPERATION_COMPARE_SWAP, SINGLE, .compare = compare_addr);
}
