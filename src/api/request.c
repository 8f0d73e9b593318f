/* Starting, cancelling and freeing requests, and generalized requests. */
#include "request/request.h"
#include "api/entry.h"
#include "request/generalized.h"

static int find(const MPI_Request *handle, struct request **request)
{
    if (!handle)
        return FAIL(MPI_ERR_REQUEST, "the address of the request is a null pointer");
    return request_find(*handle, request);
}

static int find_startable(const MPI_Request *handle, struct request **request)
{
    TRY(find(handle, request));
    if ((*request)->state == REQUEST_INACTIVE)
        return MPI_SUCCESS;
    request_subject(*request);
    if (!(*request)->methods->start)
        return FAIL_HINT(MPI_ERR_REQUEST, "calls such as MPI_Send_init make persistent requests",
                         "the request is not persistent");
    return FAIL_HINT(MPI_ERR_REQUEST, "complete it with a wait or test call first",
                     "the persistent request is already active");
}

static int start_all(int count, const MPI_Request *handles)
{
    struct request *request;
    TRY(check_count(count, "count"));
    for (int i = 0; i < count; i++)
        TRY(find_startable(handles ? &handles[i] : NULL, &request));
    for (int i = 0; i < count; i++) {
        TRY(find_startable(&handles[i], &request));
        request->state = REQUEST_ACTIVE;
        int error = request->methods->start(request);
        if (error) {
            request->state = REQUEST_INACTIVE;
            request_subject(request);
            return error;
        }
        EVENT(EVENT_REQUEST, .detail = handles[i]);
    }
    return MPI_SUCCESS;
}

/* A request that cannot be cancelled completes as usual. */
static int cancel(const MPI_Request *handle)
{
    struct request *request;
    TRY(find(handle, &request));
    if (request->state == REQUEST_INACTIVE || !request->methods->cancel)
        return MPI_SUCCESS;
    return request->methods->cancel(request);
}

static int free_request(MPI_Request *handle)
{
    struct request *request;
    TRY(find(handle, &request));
    EVENT(EVENT_REQUEST_FREE, .detail = *handle);
    return request_free(request, handle);
}

static int start_generalized(const struct generalized_callbacks *callbacks, MPI_Request *request)
{
    TRY(check_pointer(request, "request"));
    *request = generalized_start(callbacks);
    return MPI_SUCCESS;
}

API(Start, MPI_Request *request)
{
    return CALL(start_all(1, request));
}

API(Startall, int count, MPI_Request requests[])
{
    return CALL(start_all(count, requests));
}

API(Cancel, MPI_Request *request)
{
    return CALL(cancel(request));
}

API(Request_free, MPI_Request *request)
{
    return CALL(free_request(request));
}

API(Grequest_complete, MPI_Request request)
{
    return CALL(generalized_complete(request));
}

API(Grequest_start, MPI_Grequest_query_function *query_fn, MPI_Grequest_free_function *free_fn,
    MPI_Grequest_cancel_function *cancel_fn, void *extra_state, MPI_Request *request)
{
    struct generalized_callbacks callbacks = {query_fn, free_fn, cancel_fn, extra_state};
    return CALL(start_generalized(&callbacks, request));
}
