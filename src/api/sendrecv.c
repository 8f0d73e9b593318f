/* MPI_Sendrecv, with its nonblocking and replacing forms. */
#include "message/sendrecv.h"
#include "api/envelope.h"

static int check_pair(struct sendrecv_arguments *pair, const struct p2p_side *send,
                      const struct p2p_side *receive)
{
    /* One buffer for both is erroneous in MPI_Sendrecv, but costs only a copy to get right. */
    pair->replace = send->base == receive->base && receive->rank != MPI_PROC_NULL;
    TRY(check_side(&pair->send, send, MODE_STANDARD));
    return check_side(&pair->receive, receive, MODE_RECEIVE);
}

static int run(const struct p2p_side *send, const struct p2p_side *receive, MPI_Status *status)
{
    struct sendrecv_arguments pair;
    TRY(check_pair(&pair, send, receive));
    return sendrecv_run(&pair, status);
}

static int start(const struct p2p_side *send, const struct p2p_side *receive, MPI_Request *request)
{
    struct sendrecv_arguments pair;
    TRY(check_pair(&pair, send, receive));
    TRY(check_pointer(request, "request"));
    return sendrecv_start(&pair, request);
}

#define TWO_BUFFERS(name, Count, work, Result)                                                    \
    API(name, const void *sendbuf, Count sendcount, MPI_Datatype sendtype, int dest, int sendtag, \
        void *recvbuf, Count recvcount, MPI_Datatype recvtype, int source, int recvtag,           \
        MPI_Comm comm, Result *result)                                                            \
    {                                                                                             \
        return CALL(work(SIDE(sendbuf, sendcount, sendtype, dest, sendtag, comm),                 \
                         SIDE(recvbuf, recvcount, recvtype, source, recvtag, comm), result));     \
    }

#define ONE_BUFFER(name, Count, work, Result)                                                   \
    API(name, void *buf, Count count, MPI_Datatype datatype, int dest, int sendtag, int source, \
        int recvtag, MPI_Comm comm, Result *result)                                             \
    {                                                                                           \
        return CALL(work(SIDE(buf, count, datatype, dest, sendtag, comm),                       \
                         SIDE(buf, count, datatype, source, recvtag, comm), result));           \
    }

TWINS(TWO_BUFFERS, Sendrecv, run, MPI_Status)
TWINS(TWO_BUFFERS, Isendrecv, start, MPI_Request)
TWINS(ONE_BUFFER, Sendrecv_replace, run, MPI_Status)
TWINS(ONE_BUFFER, Isendrecv_replace, start, MPI_Request)
