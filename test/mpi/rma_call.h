/* The ten communication calls of RMA behind one record, so that a test can loop over them. */
#ifndef TEST_MPI_RMA_CALL_H
#define TEST_MPI_RMA_CALL_H

#include "flavors.h"

enum call_kind {
    CALL_PUT,
    CALL_GET,
    CALL_ACCUMULATE,
    CALL_GET_ACCUMULATE,
    CALL_RPUT,
    CALL_RGET,
    CALL_RACCUMULATE,
    CALL_RGET_ACCUMULATE,
    CALL_FETCH_AND_OP,
    CALL_COMPARE_AND_SWAP,
    CALL_KINDS
};

#define FOR_EACH_CALL(kind) for (enum call_kind kind = 0; kind < CALL_KINDS; kind++)

enum call_trait {
    SENDS = 1,     /* reads `origin` */
    FETCHES = 2,   /* fills `result` */
    TAKES_OP = 4,  /* applies `op` */
    REQUESTED = 8, /* gives a request, and needs a passive epoch */
    SINGLE = 16,   /* moves one element of `target_type`, and has no _c form */
};

static const struct {
    const char *name;
    unsigned traits;
} call_kinds[CALL_KINDS] = {
    {"MPI_Put", SENDS},
    {"MPI_Get", FETCHES},
    {"MPI_Accumulate", SENDS | TAKES_OP},
    {"MPI_Get_accumulate", SENDS | FETCHES | TAKES_OP},
    {"MPI_Rput", SENDS | REQUESTED},
    {"MPI_Rget", FETCHES | REQUESTED},
    {"MPI_Raccumulate", SENDS | TAKES_OP | REQUESTED},
    {"MPI_Rget_accumulate", SENDS | FETCHES | TAKES_OP | REQUESTED},
    {"MPI_Fetch_and_op", SENDS | FETCHES | TAKES_OP | SINGLE},
    {"MPI_Compare_and_swap", SENDS | FETCHES | SINGLE},
};

struct call {
    enum call_kind kind;
    bool large; /* use the _c form */
    const void *origin;
    MPI_Count origin_count;
    MPI_Datatype origin_type;
    void *result; /* also the buffer of a get */
    MPI_Count result_count;
    MPI_Datatype result_type;
    const void *compare;
    int target;
    MPI_Aint disp;
    MPI_Count target_count;
    MPI_Datatype target_type;
    MPI_Op op;
    MPI_Win win;
    MPI_Request *request;
};

static inline bool call_is(enum call_kind kind, unsigned traits)
{
    return (call_kinds[kind].traits & traits) == traits;
}

/* A call with the same count and type on every side, and MPI_REPLACE. Add the buffers. */
static inline struct call call_to(const struct window *w, enum call_kind kind, int target,
                                  size_t index, MPI_Count count, MPI_Datatype type)
{
    return (struct call){
        .kind = kind,
        .origin_count = count,
        .origin_type = type,
        .result_count = count,
        .result_type = type,
        .target = target,
        .disp = target == MPI_PROC_NULL ? 0 : window_disp(w, target, index),
        .target_count = count,
        .target_type = type,
        .op = MPI_REPLACE,
        .win = w->win,
    };
}

#define CALL_ORIGIN(count_type) c->origin, (count_type)c->origin_count, c->origin_type
#define CALL_RESULT(count_type) c->result, (count_type)c->result_count, c->result_type
#define CALL_UPDATE(count_type) CALL_ORIGIN(count_type), CALL_RESULT(count_type)
#define CALL_TARGET(count_type) c->target, c->disp, (count_type)c->target_count, c->target_type
#define CALL_EITHER_FORM(name, buffers, ...)                                      \
    (c->large ? name##_c(buffers(MPI_Count), CALL_TARGET(MPI_Count), __VA_ARGS__) \
              : name(buffers(int), CALL_TARGET(int), __VA_ARGS__))

static inline int call_start(const struct call *c)
{
    switch (c->kind) {
    case CALL_PUT:
        return CALL_EITHER_FORM(MPI_Put, CALL_ORIGIN, c->win);
    case CALL_GET:
        return CALL_EITHER_FORM(MPI_Get, CALL_RESULT, c->win);
    case CALL_ACCUMULATE:
        return CALL_EITHER_FORM(MPI_Accumulate, CALL_ORIGIN, c->op, c->win);
    case CALL_GET_ACCUMULATE:
        return CALL_EITHER_FORM(MPI_Get_accumulate, CALL_UPDATE, c->op, c->win);
    case CALL_RPUT:
        return CALL_EITHER_FORM(MPI_Rput, CALL_ORIGIN, c->win, c->request);
    case CALL_RGET:
        return CALL_EITHER_FORM(MPI_Rget, CALL_RESULT, c->win, c->request);
    case CALL_RACCUMULATE:
        return CALL_EITHER_FORM(MPI_Raccumulate, CALL_ORIGIN, c->op, c->win, c->request);
    case CALL_RGET_ACCUMULATE:
        return CALL_EITHER_FORM(MPI_Rget_accumulate, CALL_UPDATE, c->op, c->win, c->request);
    case CALL_FETCH_AND_OP:
        return MPI_Fetch_and_op(c->origin, c->result, c->target_type, c->target, c->disp, c->op,
                                c->win);
    default:
        return MPI_Compare_and_swap(c->origin, c->compare, c->result, c->target_type, c->target,
                                    c->disp, c->win);
    }
}

/* Makes the call and waits for its request, if it has one. */
static inline void call_run(struct call c)
{
    MPI_Request request = MPI_REQUEST_NULL;
    c.request = &request;
    EXPECT_OK(call_start(&c));
    if (call_is(c.kind, REQUESTED))
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(request == MPI_REQUEST_NULL);
}

/* A put or a get of bytes in a passive epoch, and a flush. */
static inline void move_bytes(enum call_kind kind, const struct window *w, int target, size_t index,
                              void *data, size_t bytes)
{
    struct call c = call_to(w, kind, target, index, (MPI_Count)bytes, MPI_BYTE);
    c.large = true;
    c.origin = c.result = data;
    call_run(c);
    MPI_Win_flush(target, w->win);
}

#endif
