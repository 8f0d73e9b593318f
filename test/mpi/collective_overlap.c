/* Collectives that are in progress beside other things. */
/* test-cflags: -pthread */
#include <pthread.h>

#include "harness.h"

#define WORLD MPI_COMM_WORLD

static int sum_of_ranks(void)
{
    return size * (size - 1) / 2;
}

static void many_outstanding(void)
{
    enum { MANY = 900 };
    static MPI_Request requests[MANY];
    static int values[MANY];
    for (int i = 0; i < MANY; i++) {
        values[i] = i + rank;
        if (i % 2)
            MPI_Iallreduce(MPI_IN_PLACE, &values[i], 1, MPI_INT, MPI_SUM, WORLD, &requests[i]);
        else
            MPI_Ibcast(&values[i], 1, MPI_INT, i / 2 % size, WORLD, &requests[i]);
        if (i % 400 == 399)
            MPI_Barrier(WORLD);
    }
    for (int i = MANY - 1; i >= 0; i--) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        EXPECT_EQ(values[i], i % 2 ? i * size + sum_of_ranks() : i + i / 2 % size);
    }
}

/* Rank 0 can only get its message if it moves the collective on while it waits for that. */
static void progress_within_other_calls(void)
{
    int sum, token = 0, done = false;
    MPI_Request request;
    MPI_Iallreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD, &request);
    if (rank == 0)
        MPI_Recv(&token, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    while (!done)
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (rank == size - 1)
        MPI_Send(&sum, 1, MPI_INT, 0, 0, WORLD);
    EXPECT_EQ(rank == 0 ? token : sum, sum_of_ranks());
}

static void add_pairs(void *in, void *inout, int *length, MPI_Datatype *type)
{
    int bytes;
    MPI_Type_size(*type, &bytes);
    EXPECT_EQ(bytes, 2 * sizeof(int));
    for (int i = 0; i < 2 * *length; i++)
        ((int *)inout)[i] += ((int *)in)[i];
}

/* Each rank lets the next one start only after it has freed everything. */
static void objects_freed_while_in_use(void)
{
    int pair[2] = {rank, 1};
    MPI_Comm comm;
    MPI_Datatype type;
    MPI_Op op;
    MPI_Request request;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Type_contiguous(2, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Op_create(add_pairs, true, &op);
    if (rank > 0)
        MPI_Recv(NULL, 0, MPI_INT, rank - 1, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Iallreduce(MPI_IN_PLACE, pair, 1, type, op, comm, &request);
    MPI_Op_free(&op);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
    if (rank + 1 < size)
        MPI_Send(NULL, 0, MPI_INT, rank + 1, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(pair[0] == sum_of_ranks() && pair[1] == size);
}

static void arrays_may_be_reused_once_started(void)
{
    int counts[8], places[8], all[8];
    MPI_Request request;
    for (int i = 0; i < size; i++) {
        counts[i] = 1;
        places[i] = i;
    }
    MPI_Iallgatherv(&rank, 1, MPI_INT, all, counts, places, MPI_INT, WORLD, &request);
    memset(counts, -1, sizeof counts);
    memset(places, -1, sizeof places);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < size; i++)
        EXPECT_EQ(all[i], i);
}

static void *reduce_repeatedly(void *argument)
{
    MPI_Comm comm = *(MPI_Comm *)argument;
    for (int i = 0; i < 100; i++) {
        int sum, mine = rank + i;
        MPI_Request request;
        MPI_Ibarrier(comm, &request);
        MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, comm);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        EXPECT_EQ(sum, sum_of_ranks() + i * size);
    }
    return NULL;
}

static void threads_on_their_own_communicators(void)
{
    enum { THREADS = 3 };
    pthread_t threads[THREADS];
    MPI_Comm comms[THREADS];
    for (int i = 0; i < THREADS; i++) {
        MPI_Comm_dup(WORLD, &comms[i]);
        EXPECT_EQ(pthread_create(&threads[i], NULL, reduce_repeatedly, &comms[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        MPI_Comm_free(&comms[i]);
    }
}

static const struct test_case cases[] = {
    CASE(many_outstanding),
    CASE_MIN_RANKS(progress_within_other_calls, 2),
    CASE(objects_freed_while_in_use),
    CASE(arrays_may_be_reused_once_started),
    CASE(threads_on_their_own_communicators),
};

int main(int argc, char **argv)
{
    return RUN_CASES_THREADED(argc, argv, cases, MPI_THREAD_MULTIPLE);
}
