/* The user's nonblocking and persistent sends and receives. */
#ifndef ORIEL_MESSAGE_OPERATION_H
#define ORIEL_MESSAGE_OPERATION_H

#include "message/arrival.h"

/* A send in ready mode is a standard one. */
enum operation_mode { MODE_STANDARD, MODE_SYNCHRONOUS, MODE_BUFFERED, MODE_RECEIVE };

/* One side's arguments, checked. */
struct operation_arguments {
    struct comm *comm;
    struct buffer buffer;
    int rank;
    int tag;
    enum operation_mode mode;
};

static inline void operation_prepare(struct message *message,
                                     const struct operation_arguments *arguments)
{
    message_prepare(message, arguments->comm, CONTEXT_USER, arguments->rank, arguments->tag,
                    &arguments->buffer);
    if (arguments->mode == MODE_SYNCHRONOUS)
        message->flags = MESSAGE_SYNCHRONOUS;
}

/* A blocking send in any mode. */
int operation_send(const struct operation_arguments *arguments);

int operation_start(const struct operation_arguments *arguments, MPI_Request *handle);
MPI_Request operation_start_matched(const struct operation_arguments *arguments,
                                    struct arrival *arrival);
MPI_Request operation_persistent(const struct operation_arguments *arguments);

#endif
