#include "message/operation.h"

#include <stdlib.h>

#include "message/buffered.h"

struct operation {
    struct message message;
    enum operation_mode mode;
};

/* Records kept for reuse, since malloc caches only a few of this size. */
static struct operation *spares[256];
static size_t spare_count;

static struct operation *operation_of(struct request *request)
{
    return CONTAINER_OF(request, struct operation, message.request);
}

/* A rank that only starts sends would otherwise never empty its outbox. */
static void push_queued(const struct message *message)
{
    if (UNLIKELY(message->queued))
        wait_progress();
}

static int send_buffered(struct message *message)
{
    TRY(buffered_send(message));
    if (message->twin)
        push_queued(message->twin);
    return MPI_SUCCESS;
}

static int start(struct request *request)
{
    struct operation *operation = operation_of(request);
    if (operation->mode != MODE_RECEIVE)
        message_announce_read(&operation->message.buffer, operation->message.rank);
    if (operation->mode == MODE_BUFFERED)
        return send_buffered(&operation->message);
    if (operation->mode == MODE_RECEIVE)
        message_receive(&operation->message);
    else
        message_send(&operation->message);
    push_queued(&operation->message);
    return MPI_SUCCESS;
}

static int cancel(struct request *request)
{
    struct message *message = &operation_of(request)->message;
    if (message->twin)
        buffered_cancel(message);
    else
        message_cancel(message);
    wait_wake_threads();
    return MPI_SUCCESS;
}

static int destroy(struct request *request)
{
    struct operation *operation = operation_of(request);
    buffered_disown(&operation->message);
    datatype_release(operation->message.buffer.type);
    if (spare_count < COUNT_OF(spares))
        spares[spare_count++] = operation;
    else
        free(operation);
    return MPI_SUCCESS;
}

#define SHARED_METHODS                                                                  \
    .wait_kind = WAIT_MESSAGE, .describe = message_describe, .finish = message_outcome, \
    .cancel = cancel, .destroy = destroy

static const struct request_methods single_methods = {SHARED_METHODS};
static const struct request_methods persistent_methods = {SHARED_METHODS, .start = start};

static struct request *create(const struct operation_arguments *arguments,
                              const struct request_methods *methods)
{
    struct operation *operation =
        spare_count ? spares[--spare_count] : must_realloc(NULL, 1, sizeof *operation);
    operation_prepare(&operation->message, arguments);
    operation->message.request.methods = methods;
    operation->mode = arguments->mode;
    datatype_hold(arguments->buffer.type);
    return &operation->message.request;
}

int operation_send(const struct operation_arguments *arguments)
{
    struct message message;
    operation_prepare(&message, arguments);
    message_announce_read(&arguments->buffer, arguments->rank);
    if (arguments->mode != MODE_BUFFERED) {
        message_send_and_wait(&message);
        return MPI_SUCCESS;
    }
    int error = send_buffered(&message);
    buffered_disown(&message);
    return error;
}

int operation_start(const struct operation_arguments *arguments, MPI_Request *handle)
{
    struct request *request = create(arguments, &single_methods);
    int error = start(request);
    if (UNLIKELY(error))
        destroy(request);
    else
        *handle = request_handle(request);
    return error;
}

MPI_Request operation_start_matched(const struct operation_arguments *arguments,
                                    struct arrival *arrival)
{
    struct request *request = create(arguments, &single_methods);
    EVENT(EVENT_RECEIVE, .detail = &operation_of(request)->message);
    arrival_receive(arrival, &operation_of(request)->message);
    return request_handle(request);
}

MPI_Request operation_persistent(const struct operation_arguments *arguments)
{
    struct request *request = create(arguments, &persistent_methods);
    request->state = REQUEST_INACTIVE;
    return request_handle(request);
}
