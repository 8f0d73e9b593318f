#include "request/generalized.h"

#include <stdio.h>
#include <stdlib.h>

#include "request/request.h"

struct generalized {
    struct request request;
    struct generalized_callbacks callbacks;
};

static const struct generalized_callbacks *callbacks_of(struct request *request)
{
    return &CONTAINER_OF(request, struct generalized, request)->callbacks;
}

static int check_callback(int code, const char *name)
{
    return code ? FAIL(code, "the %s function of a generalized request returned %d", name, code)
                : MPI_SUCCESS;
}

static void describe(UNUSED const struct request *request, char *text, size_t size)
{
    snprintf(text, size, "a call of MPI_Grequest_complete");
}

static int finish(struct request *request, MPI_Status *status)
{
    const struct generalized_callbacks *callbacks = callbacks_of(request);
    if (!callbacks->query)
        return MPI_SUCCESS;
    MPI_Status ignored = {0};
    return check_callback(callbacks->query(callbacks->state, status ? status : &ignored), "query");
}

static int cancel(struct request *request)
{
    const struct generalized_callbacks *callbacks = callbacks_of(request);
    if (!callbacks->cancel)
        return MPI_SUCCESS;
    return check_callback(callbacks->cancel(callbacks->state, !request_is_active(request)),
                          "cancel");
}

static int destroy(struct request *request)
{
    struct generalized_callbacks callbacks = *callbacks_of(request);
    free(request);
    return callbacks.release ? check_callback(callbacks.release(callbacks.state), "free")
                             : MPI_SUCCESS;
}

static const struct request_methods methods = {
    .wait_kind = WAIT_OTHER,
    .describe = describe,
    .finish = finish,
    .cancel = cancel,
    .destroy = destroy,
};

MPI_Request generalized_start(const struct generalized_callbacks *callbacks)
{
    struct generalized *generalized = must_calloc(1, sizeof *generalized);
    request_init(&generalized->request, &methods, NULL);
    generalized->callbacks = *callbacks;
    return request_handle(&generalized->request);
}

int generalized_complete(MPI_Request handle)
{
    struct request *request = handle_object(HANDLE_REQUEST, handle);
    if (!request)
        return object_missing(HANDLE_REQUEST, handle);
    if (request->methods != &methods)
        return FAIL(MPI_ERR_REQUEST, "the request does not come from MPI_Grequest_start");
    if (!request_is_active(request))
        return FAIL(MPI_ERR_REQUEST, "the generalized request is already complete");
    request_complete(request);
    wait_wake_threads();
    return MPI_SUCCESS;
}
