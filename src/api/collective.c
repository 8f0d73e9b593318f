/* The collectives: each is declared once, and gets its blocking, nonblocking and _c forms. */
#include "api/entry.h"
#include "collective/call.h"

#define SIDE(...) (&(const struct collective_side){__VA_ARGS__})
#define ARRAY(array) .counts = (array), .wide = sizeof *(array) != sizeof(int)

#define UNIFORM(base_, count_, type_) SIDE(.base = (base_), .count = (count_), .type = (type_))
#define COUNTED(base_, counts_, type_) \
    SIDE(.shape = SIDE_COUNTED, .base = (base_), ARRAY(counts_), .type = (type_))
#define PLACED(base_, counts_, places, type_)                                              \
    SIDE(.shape = SIDE_PLACED, .base = (base_), ARRAY(counts_), .displacements = (places), \
         .type = (type_))
#define TYPED(base_, counts_, places, types_)                                             \
    SIDE(.shape = SIDE_TYPED, .base = (base_), ARRAY(counts_), .displacements = (places), \
         .types = (types_))

/* A refusal is printed whatever the error handler; a fatal one does that and does not return. */
static int print_refusal(const char *name, int code)
{
    if (UNLIKELY(code == MPI_ERR_UNSUPPORTED_OPERATION))
        diag_print("%s: " COLLECTIVE_REFUSAL " [MPI_ERR_UNSUPPORTED_OPERATION]", name);
    return code;
}

#define ARGUMENTS(kind_, ...) \
    (&(const struct collective){.kind = COLLECTIVE_##kind_, .comm = comm, __VA_ARGS__})
#define RUN(...) print_refusal(API_NAME, CALL(collective_call(ARGUMENTS(__VA_ARGS__))))

#define BOTH_MODES(name, nonblocking_name, parameters, kind, ...)               \
    API(name, parameters, MPI_Comm comm)                                        \
    {                                                                           \
        return RUN(kind, __VA_ARGS__);                                          \
    }                                                                           \
    API(nonblocking_name, parameters, MPI_Comm comm, MPI_Request *request)      \
    {                                                                           \
        return RUN(kind, __VA_ARGS__, .nonblocking = true, .request = request); \
    }

/* PARAMETERS(C, D) lists all that precede the communicator, for types of count and displacement. */
#define COLLECTIVE(name, nonblocking_name, kind, PARAMETERS, ...)               \
    BOTH_MODES(name, nonblocking_name, PARAMETERS(int, int), kind, __VA_ARGS__) \
    BOTH_MODES(name##_c, nonblocking_name##_c, PARAMETERS(MPI_Count, MPI_Aint), kind, __VA_ARGS__)

API(Barrier, MPI_Comm comm)
{
    return RUN(BARRIER, .nonblocking = false);
}

API(Ibarrier, MPI_Comm comm, MPI_Request *request)
{
    return RUN(BARRIER, .nonblocking = true, .request = request);
}

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): C and D are types

#define SEND(C) const void *sendbuf, C sendcount, MPI_Datatype sendtype
#define RECEIVE(C) void *recvbuf, C recvcount, MPI_Datatype recvtype
#define SEND_V(C, D, displs) const void *sendbuf, const C sendcounts[], const D displs[]
#define RECEIVE_V(C, D, displs) void *recvbuf, const C recvcounts[], const D displs[]
#define REDUCTION(count) const void *sendbuf, void *recvbuf, count, MPI_Datatype datatype, MPI_Op op

#define SENDS .send = UNIFORM(sendbuf, sendcount, sendtype)
#define RECEIVES .receive = UNIFORM(recvbuf, recvcount, recvtype)
#define REDUCES(SHAPE, count) \
    .send = SHAPE(sendbuf, count, datatype), .receive = SHAPE(recvbuf, count, datatype), .op = op

#define OF_BCAST(C, D) void *buffer, C count, MPI_Datatype datatype, int root
COLLECTIVE(Bcast, Ibcast, BCAST, OF_BCAST, .receive = UNIFORM(buffer, count, datatype), .root = root)

#define OF_ROOTED(C, D) SEND(C), RECEIVE(C), int root
COLLECTIVE(Gather, Igather, GATHER, OF_ROOTED, SENDS, RECEIVES, .root = root)
COLLECTIVE(Scatter, Iscatter, SCATTER, OF_ROOTED, SENDS, RECEIVES, .root = root)

#define OF_GATHERV(C, D) SEND(C), RECEIVE_V(C, D, displs), MPI_Datatype recvtype, int root
COLLECTIVE(Gatherv, Igatherv, GATHER, OF_GATHERV,
           SENDS, .receive = PLACED(recvbuf, recvcounts, displs, recvtype), .root = root)

#define OF_SCATTERV(C, D) SEND_V(C, D, displs), MPI_Datatype sendtype, RECEIVE(C), int root
COLLECTIVE(Scatterv, Iscatterv, SCATTER, OF_SCATTERV,
           .send = PLACED(sendbuf, sendcounts, displs, sendtype), RECEIVES, .root = root)

#define OF_ALL(C, D) SEND(C), RECEIVE(C)
COLLECTIVE(Allgather, Iallgather, ALLGATHER, OF_ALL, SENDS, RECEIVES)
COLLECTIVE(Alltoall, Ialltoall, ALLTOALL, OF_ALL, SENDS, RECEIVES)

#define OF_ALLGATHERV(C, D) SEND(C), RECEIVE_V(C, D, displs), MPI_Datatype recvtype
COLLECTIVE(Allgatherv, Iallgatherv, ALLGATHER, OF_ALLGATHERV,
           SENDS, .receive = PLACED(recvbuf, recvcounts, displs, recvtype))

#define OF_ALLTOALLV(C, D) \
    SEND_V(C, D, sdispls), MPI_Datatype sendtype, RECEIVE_V(C, D, rdispls), MPI_Datatype recvtype
COLLECTIVE(Alltoallv, Ialltoallv, ALLTOALL, OF_ALLTOALLV,
           .send = PLACED(sendbuf, sendcounts, sdispls, sendtype),
           .receive = PLACED(recvbuf, recvcounts, rdispls, recvtype))

#define OF_ALLTOALLW(C, D)                                 \
    SEND_V(C, D, sdispls), const MPI_Datatype sendtypes[], \
    RECEIVE_V(C, D, rdispls), const MPI_Datatype recvtypes[]
COLLECTIVE(Alltoallw, Ialltoallw, ALLTOALL, OF_ALLTOALLW,
           .send = TYPED(sendbuf, sendcounts, sdispls, sendtypes),
           .receive = TYPED(recvbuf, recvcounts, rdispls, recvtypes))

#define OF_REDUCE(C, D) REDUCTION(C count), int root
COLLECTIVE(Reduce, Ireduce, REDUCE, OF_REDUCE, REDUCES(UNIFORM, count), .root = root)

#define OF_ALLREDUCE(C, D) REDUCTION(C count)
COLLECTIVE(Allreduce, Iallreduce, ALLREDUCE, OF_ALLREDUCE, REDUCES(UNIFORM, count))
COLLECTIVE(Scan, Iscan, SCAN, OF_ALLREDUCE, REDUCES(UNIFORM, count))
COLLECTIVE(Exscan, Iexscan, EXSCAN, OF_ALLREDUCE, REDUCES(UNIFORM, count))

#define OF_REDUCE_SCATTER_BLOCK(C, D) REDUCTION(C recvcount)
COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, REDUCE_SCATTER, OF_REDUCE_SCATTER_BLOCK,
           REDUCES(UNIFORM, recvcount))

#define OF_REDUCE_SCATTER(C, D) REDUCTION(const C recvcounts[])
COLLECTIVE(Reduce_scatter, Ireduce_scatter, REDUCE_SCATTER, OF_REDUCE_SCATTER,
           REDUCES(COUNTED, recvcounts))

// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
