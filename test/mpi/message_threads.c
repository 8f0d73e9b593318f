/* Messages and requests under MPI_THREAD_MULTIPLE. */
/* test-run: 1,2,3 */
/* test-cflags: -pthread */
#include <pthread.h>

#include "payload.h"

enum { THREADS = 4, ROUNDS = 60 };

static void in_threads(void *(*work)(void *), int count)
{
    pthread_t threads[2 * THREADS];
    int numbers[2 * THREADS];
    for (int i = 0; i < count; i++) {
        numbers[i] = i;
        EXPECT_EQ(pthread_create(&threads[i], NULL, work, &numbers[i]), 0);
    }
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static int length_of(int round)
{
    return round % 10 ? round * round : LARGE;
}

static void *send_or_receive(void *argument)
{
    int number = *(int *)argument, tag = number / 2;
    for (int round = 0; round < ROUNDS; round++)
        if (number % 2)
            payload_send(length_of(round), round + tag, NEXT, tag, WORLD);
        else
            payload_receive(length_of(round), round + tag, PREVIOUS, tag, WORLD);
    return NULL;
}

static void blocking_calls_side_by_side(void)
{
    in_threads(send_or_receive, 2 * THREADS);
}

static void *send_or_probe(void *argument)
{
    int number = *(int *)argument;
    for (int round = 0; round < ROUNDS; round++) {
        if (number % 2) {
            payload_send(length_of(round), round, NEXT, round, WORLD);
            continue;
        }
        MPI_Message message;
        MPI_Status status;
        MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &message, &status);
        int bytes = length_of(status.MPI_TAG);
        unsigned char *in = payload_blank(bytes);
        MPI_Mrecv(in, bytes, MPI_BYTE, &message, &status);
        payload_check(in, bytes, status.MPI_TAG);
    }
    return NULL;
}

static void matched_probes_share_the_messages(void)
{
    in_threads(send_or_probe, 2 * THREADS);
}

static MPI_Request shared[2];

static void *wait_or_end(void *argument)
{
    static MPI_Request waited[2];
    if (*(int *)argument == 0) {
        MPI_Status statuses[2];
        int cancelled;
        memcpy(waited, shared, sizeof waited);
        MPI_Waitall(2, waited, statuses);
        MPI_Test_cancelled(&statuses[1], &cancelled);
        EXPECT(cancelled);
    } else {
        nap();
        MPI_Grequest_complete(shared[0]);
        nap();
        MPI_Cancel(&shared[1]);
    }
    return NULL;
}

static void another_thread_ends_a_wait(void)
{
    MPI_Grequest_start(NULL, NULL, NULL, NULL, &shared[0]);
    MPI_Irecv(NULL, 0, MPI_BYTE, 0, 0, MPI_COMM_SELF, &shared[1]);
    in_threads(wait_or_end, 2);
}

static const struct test_case cases[] = {
    CASE(blocking_calls_side_by_side),
    CASE(matched_probes_share_the_messages),
    CASE(another_thread_ends_a_wait),
};

int main(int argc, char **argv)
{
    return RUN_CASES_THREADED(argc, argv, cases, MPI_THREAD_MULTIPLE);
}
