/* Threads that make communicators at the same time. */
/* test-run: 1,2,3 */
/* test-cflags: -pthread */
#include <pthread.h>

#include "objects.h"

enum { THREADS = 4, ROUNDS = 30 };

struct worker {
    pthread_t thread;
    int number;
    MPI_Comm parent;
};

static void expect_private(MPI_Comm comm, int number)
{
    int sum;
    MPI_Allreduce(&number, &sum, 1, MPI_INT, MPI_SUM, comm);
    EXPECT_EQ(sum, number * size);
    MPI_Comm_free(&comm);
}

static void *construct(void *argument)
{
    const struct worker *worker = argument;
    MPI_Group everybody;
    MPI_Comm comm;
    int is_main;
    MPI_Is_thread_main(&is_main);
    EXPECT(!is_main);
    MPI_Comm_group(MPI_COMM_WORLD, &everybody);
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Comm_dup(worker->parent, &comm);
        expect_private(comm, worker->number);
        MPI_Comm_split(worker->parent, 0, -rank, &comm);
        expect_private(comm, worker->number);
        MPI_Comm_create_group(MPI_COMM_WORLD, everybody, worker->number, &comm);
        expect_private(comm, worker->number);

        char text[MPI_MAX_ERROR_STRING], expected[32];
        int length, code = MPI_Comm_split(worker->parent, -1 - worker->number, 0, &comm);
        MPI_Barrier(worker->parent);
        MPI_Error_string(code, text, &length);
        snprintf(expected, sizeof expected, "color is %d,", -1 - worker->number);
        EXPECT(strstr(text, expected));
    }
    MPI_Group_free(&everybody);
    return NULL;
}

static void constructors_and_errors_stay_apart(void)
{
    struct worker workers[THREADS];
    int level, is_main;
    MPI_Query_thread(&level);
    MPI_Is_thread_main(&is_main);
    EXPECT(level == MPI_THREAD_MULTIPLE && is_main);
    return_errors();
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        MPI_Comm_dup(MPI_COMM_WORLD, &workers[i].parent);
        pthread_create(&workers[i].thread, NULL, construct, &workers[i]);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(workers[i].thread, NULL);
        MPI_Comm_free(&workers[i].parent);
    }
}

static const struct test_case cases[] = {CASE(constructors_and_errors_stay_apart)};

int main(int argc, char **argv)
{
    return RUN_CASES_THREADED(argc, argv, cases, MPI_THREAD_MULTIPLE);
}
