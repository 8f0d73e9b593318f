/* Bad arguments and truncation, and which error handler hears of them. */
/* test-run: 1,2 */
#include "payload.h"

static int raised;

static void count_error(MPI_Comm *comm, int *code, ...)
{
    (void)comm;
    raised = *code;
}

/* MPI_COMM_WORLD keeps its fatal handler until the last case. */
static MPI_Comm watched_comm(void)
{
    MPI_Comm comm;
    MPI_Errhandler handler;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_create_errhandler(count_error, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
    raised = MPI_SUCCESS;
    return comm;
}

static void truncation_stays_in_the_buffer(void)
{
    MPI_Comm comm = watched_comm();
    FOR_EACH_PROTOCOL (bytes)
        for (int room = 0; room < bytes; room += bytes - 1) {
            MPI_Request request;
            MPI_Status status;
            unsigned char *out = payload_new(bytes, 1), *in = payload_blank(room);
            MPI_Isend(out, bytes, MPI_BYTE, NEXT, 1, comm, &request);
            EXPECT_ERROR(MPI_Recv(in, room, MPI_BYTE, PREVIOUS, 1, comm, &status),
                         MPI_ERR_TRUNCATE);
            expect_status(&status, PREVIOUS, 1, room);
            EXPECT_OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
            payload_check(in, room, 1);
            free(out);
        }
    MPI_Comm_free(&comm);
}

static void message_ends_inside_an_element(void)
{
    MPI_Comm comm = watched_comm();
    MPI_Datatype column;
    MPI_Type_vector(2, 1, 2, MPI_INT, &column);
    MPI_Type_commit(&column);
    int in[3];
    for (int bytes = 3; bytes <= 5; bytes++) {
        payload_send(bytes, 0, NEXT, 1, comm);
        EXPECT_ERROR(MPI_Recv(in, 1, column, PREVIOUS, 1, comm, MPI_STATUS_IGNORE),
                     bytes == sizeof(int) ? MPI_SUCCESS : MPI_ERR_TYPE);
    }
    MPI_Type_free(&column);
    MPI_Comm_free(&comm);
}

static void wait_raises_on_a_freed_communicator(void)
{
    MPI_Comm comm = watched_comm();
    MPI_Request request;
    MPI_Irecv(NULL, 0, MPI_BYTE, PREVIOUS, 1, comm, &request);
    payload_send(8, 0, NEXT, 1, comm);
    MPI_Comm_free(&comm);
    EXPECT_ERROR(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_ERR_TRUNCATE);
    EXPECT_ERROR(raised, MPI_ERR_TRUNCATE);
    EXPECT(request == MPI_REQUEST_NULL);
}

static void errors_go_into_statuses(void)
{
    MPI_Comm comm = watched_comm();
    for (int form = 0; form < 2; form++) {
        MPI_Request requests[3];
        MPI_Status statuses[3];
        char in[3][8];
        int count = 3, indices[3];
        memset(statuses, 0x55, sizeof statuses);
        for (int i = 0; i < 3; i++) {
            MPI_Irecv(in[i], i == 1 ? 4 : 8, MPI_BYTE, rank, i, comm, &requests[i]);
            MPI_Ssend("message", 8, MPI_BYTE, rank, i, comm);
        }
        EXPECT_ERROR(form ? MPI_Waitsome(3, requests, &count, indices, statuses)
                          : MPI_Waitall(3, requests, statuses),
                     MPI_ERR_IN_STATUS);
        EXPECT_EQ(count, 3);
        for (int i = 0; i < 3; i++) {
            EXPECT_ERROR(statuses[i].MPI_ERROR, i == 1 ? MPI_ERR_TRUNCATE : MPI_SUCCESS);
            EXPECT(requests[i] == MPI_REQUEST_NULL);
        }
    }
    MPI_Comm_free(&comm);
}

static void bad_arguments(void)
{
    int value = 0;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    EXPECT_ERROR(MPI_Send(&value, 1, MPI_INT, size, 0, WORLD), MPI_ERR_RANK);
    EXPECT_ERROR(MPI_Send(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD), MPI_ERR_RANK);
    EXPECT_ERROR(MPI_Send(&value, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD), MPI_ERR_TAG);
    EXPECT_ERROR(MPI_Send(&value, -1, MPI_INT, 0, 0, WORLD), MPI_ERR_COUNT);
    EXPECT_ERROR(MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD), MPI_ERR_BUFFER);
    EXPECT_ERROR(MPI_Send(&value, 1, MPI_DATATYPE_NULL, 0, 0, WORLD), MPI_ERR_TYPE);
    EXPECT_ERROR(MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_NULL), MPI_ERR_COMM);
    EXPECT_ERROR(MPI_Irecv(&value, 1, MPI_INT, 0, 0, WORLD, NULL), MPI_ERR_ARG);
    EXPECT_ERROR(MPI_Probe(0, -7, WORLD, MPI_STATUS_IGNORE), MPI_ERR_TAG);
    EXPECT_ERROR(MPI_Get_count(MPI_STATUS_IGNORE, MPI_INT, &value), MPI_ERR_ARG);
    EXPECT_ERROR(MPI_Request_free(&request), MPI_ERR_REQUEST);

    MPI_Isend(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request);
    MPI_Request stale = request;
    EXPECT_ERROR(MPI_Start(&request), MPI_ERR_REQUEST);
    EXPECT_ERROR(MPI_Grequest_complete(request), MPI_ERR_REQUEST);
    EXPECT_OK(MPI_Wait(&request, MPI_STATUS_IGNORE));
    EXPECT_ERROR(MPI_Wait(&stale, MPI_STATUS_IGNORE), MPI_ERR_REQUEST);

    MPI_Recv_init(&value, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &request);
    EXPECT_OK(MPI_Start(&request));
    EXPECT_ERROR(MPI_Start(&request), MPI_ERR_REQUEST);
    MPI_Request mixed[] = {request, stale};
    EXPECT_ERROR(MPI_Waitall(2, mixed, MPI_STATUSES_IGNORE), MPI_ERR_REQUEST);
    EXPECT_OK(MPI_Request_free(&request));
}

static const struct test_case cases[] = {
    CASE(truncation_stays_in_the_buffer),
    CASE(message_ends_inside_an_element),
    CASE(wait_raises_on_a_freed_communicator),
    CASE(errors_go_into_statuses),
    CASE(bad_arguments),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
