/* Sends and receives: blocking, nonblocking and persistent, in every mode. */
#include "api/envelope.h"

static int send_blocking(const struct p2p_side *side, enum p2p_mode mode)
{
    struct p2p_arguments send;
    TRY(check_side(&send, side, mode));
    if (mode == MODE_STANDARD && send.rank != MPI_PROC_NULL && buffer_is_contiguous(&send.buffer) &&
        !(call_mode & CALL_OBSERVED) &&
        message_try_send(send.comm, CONTEXT_USER, send.rank, send.tag, buffer_start(&send.buffer),
                         buffer_bytes(&send.buffer)))
        return MPI_SUCCESS;
    return p2p_send(&send);
}

static int receive_blocking(const struct p2p_side *side, MPI_Status *status)
{
    struct p2p_arguments receive;
    TRY(check_side(&receive, side, MODE_RECEIVE));
    struct message message;
    p2p_prepare(&message, &receive);
    return message_receive_and_wait(&message, status);
}

static int make_request(const struct p2p_side *side, enum p2p_mode mode, bool persistent,
                        MPI_Request *request)
{
    struct p2p_arguments arguments;
    TRY(check_side(&arguments, side, mode));
    TRY(check_pointer(request, "request"));
    if (!persistent)
        return p2p_start(&arguments, request);
    *request = p2p_persistent(&arguments);
    return MPI_SUCCESS;
}

#define PARAMETERS(Buffer, Count) \
    Buffer *buf, Count count, MPI_Datatype datatype, int rank, int tag, MPI_Comm comm
#define ARGUMENTS SIDE(buf, count, datatype, rank, tag, comm)

#define BLOCKING_SEND(name, Count, mode)             \
    API(name, PARAMETERS(const void, Count))         \
    {                                                \
        return CALL(send_blocking(ARGUMENTS, mode)); \
    }

#define BLOCKING_RECEIVE(name, Count)                      \
    API(name, PARAMETERS(void, Count), MPI_Status *status) \
    {                                                      \
        return CALL(receive_blocking(ARGUMENTS, status));  \
    }

#define WITH_REQUEST(name, Count, Buffer, mode, persistent)              \
    API(name, PARAMETERS(Buffer, Count), MPI_Request *request)           \
    {                                                                    \
        return CALL(make_request(ARGUMENTS, mode, persistent, request)); \
    }

#define SEND_MODE(blocking, nonblocking, mode)                \
    TWINS(BLOCKING_SEND, blocking, mode)                      \
    TWINS(WITH_REQUEST, nonblocking, const void, mode, false) \
    TWINS(WITH_REQUEST, blocking##_init, const void, mode, true)

SEND_MODE(Send, Isend, MODE_STANDARD)
SEND_MODE(Rsend, Irsend, MODE_STANDARD)
SEND_MODE(Ssend, Issend, MODE_SYNCHRONOUS)
SEND_MODE(Bsend, Ibsend, MODE_BUFFERED)

BLOCKING_RECEIVE(Recv, int)
BLOCKING_RECEIVE(Recv_c, MPI_Count)
TWINS(WITH_REQUEST, Irecv, void, MODE_RECEIVE, false)
TWINS(WITH_REQUEST, Recv_init, void, MODE_RECEIVE, true)
