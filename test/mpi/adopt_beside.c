/* Adoption beside other threads and signal handlers that use the same pages. */
/* test-run: 2 */
/* test-run: 2 ORIEL_CROSS_COPY=off */
/* test-cflags: -pthread */
/* test-not-with: --check --lazy -fsanitize=thread */
#include "adopt.h"

#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>

#define RUNNING "other threads of the program are running"

enum { PAGES = 32, PAGE_LONGS = 512, BYTES = sizeof(long) * PAGES * PAGE_LONGS };

static volatile long *memory;
static atomic_bool stop;
static atomic_long rounds;

/* One more in each page, beside the counter that the window's traffic uses. */
static void store_round(void)
{
    for (size_t page = 0; page < PAGES; page++)
        memory[page * PAGE_LONGS + 1]++;
    rounds++;
}

static void expect_no_store_lost(void)
{
    EXPECT(rounds > 0);
    for (size_t page = 0; page < PAGES; page++)
        EXPECT_EQ(memory[page * PAGE_LONGS + 1], rounds);
    munmap((void *)memory, BYTES);
}

static void begin(void)
{
    memory = (long *)(void *)map_pages(BYTES, MAP_PRIVATE, -1);
    stop = false;
    rounds = 0;
}

static void *store_and_read(void *unused)
{
    int zero = open("/dev/zero", O_RDONLY);
    while (!stop) {
        store_round();
        memory[2] = 1;
        EXPECT_EQ(read(zero, (void *)&memory[2], sizeof(long)), sizeof(long));
        EXPECT_EQ(memory[2], 0);
    }
    close(zero);
    return unused;
}

static pthread_t start(void *(*work)(void *))
{
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, NULL, work, NULL), 0);
    while (!rounds)
        sched_yield();
    return thread;
}

static void finish(pthread_t thread)
{
    stop = true;
    pthread_join(thread, NULL);
}

static void running_thread_delays_adoption(void)
{
    begin();
    pthread_t thread = start(store_and_read);
    struct exposed e = expose((void *)memory, BYTES);
    drive_to_refusal(&e, RUNNING);
    finish(thread);
    drive_to_adoption(&e);
    withdraw(&e);
    expect_no_store_lost();
}

static void thread_started_after_adoption_loses_nothing(void)
{
    for (int i = 0; i < 5; i++) {
        begin();
        struct exposed e = adopted((void *)memory, BYTES);
        pthread_t thread = start(store_and_read);
        withdraw(&e);
        EXPECT(!is_shared((void *)memory));
        finish(thread);
        e = adopted((void *)memory, BYTES);
        withdraw(&e);
        expect_no_store_lost();
    }
}

/* The promise of `always` covers the call that makes the window, and no later try. */
static void many_mappings_delay_adoption_until_it_is_safe(void)
{
    size_t page = (size_t)getpagesize(), pages = 33000;
    char *striped = map_pages(pages * page, MAP_PRIVATE, -1);
    for (size_t i = 0; i < pages; i += 2)
        EXPECT_EQ(mprotect(striped + i * page, page, PROT_READ), 0);
    begin();
    struct exposed e = expose_as((void *)memory, BYTES, "always", false);
    EXPECT_COPIED(e.win, "the process has too many mappings");
    munmap(striped, pages * page);
    pthread_t thread = start(store_and_read);
    drive_to_refusal(&e, RUNNING);
    finish(thread);
    drive_to_adoption(&e);
    withdraw(&e);
    expect_no_store_lost();
}

static sem_t work_to_do;

static void *sleep_as_a_pool_does(void *unused)
{
    store_round();
    while (!stop)
        sem_wait(&work_to_do);
    return unused;
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* It parks only when it has had no work for 5 ms. */
static void *spin_as_a_pool_does(void *unused)
{
    while (!stop) {
        store_round();
        double idle_since = now();
        while (sem_trywait(&work_to_do) != 0) {
            if (now() - idle_since > 0.005 && sem_wait(&work_to_do) == 0)
                break;
            sched_yield();
        }
    }
    return unused;
}

/* The thread is given work just before every call in which this rank might adopt. */
static void spinning_thread_is_awaited(void)
{
    begin();
    sem_init(&work_to_do, 0, 0);
    pthread_t thread = start(spin_as_a_pool_does);
    struct exposed e = expose((void *)memory, BYTES);
    for (bool done = false; !done;) {
        EXPECT(e.sent < 2000000);
        for (int i = 0; i < 100; i++) {
            sem_post(&work_to_do);
            count(&e, 1);
        }
        sem_post(&work_to_do);
        done = on_all_ranks(strcmp(hint_of(e.win, "oriel_access"), "adopted") == 0);
    }
    withdraw(&e);
    stop = true;
    sem_post(&work_to_do);
    finish(thread);
    expect_no_store_lost();
}

static void on_alarm(int number)
{
    static atomic_flag busy = ATOMIC_FLAG_INIT; /* it may run on two threads at once */
    (void)number;
    if (atomic_flag_test_and_set(&busy))
        return;
    store_round();
    atomic_flag_clear(&busy);
}

static void set_alarms(long microseconds)
{
    signal(SIGALRM, microseconds ? on_alarm : SIG_IGN);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void change_hands_under_alarms(long microseconds)
{
    set_alarms(microseconds);
    for (int i = 0; i < 10 || !on_all_ranks(rounds > 5); i++) {
        struct exposed e = adopted((void *)memory, BYTES);
        withdraw(&e);
    }
    struct sigaction action;
    sigaction(SIGALRM, NULL, &action);
    EXPECT(action.sa_handler == on_alarm);
    set_alarms(0);
}

static void signal_handler_loses_nothing(void)
{
    begin();
    change_hands_under_alarms(200);
    expect_no_store_lost();
}

/* While the adopting thread blocks signals, they go to the sleeping one. */
static void sleeping_thread_allows_adoption(void)
{
    begin();
    sem_init(&work_to_do, 0, 0);
    pthread_t thread = start(sleep_as_a_pool_does);
    change_hands_under_alarms(20000);
    stop = true;
    sem_post(&work_to_do);
    finish(thread);
    expect_no_store_lost();
}

/* The user's promise holds: the thread keeps to other pages. */
static void always_adopts_beside_a_running_thread(void)
{
    begin();
    pthread_t thread = start(store_and_read);
    char *other = map_pages(4096, MAP_PRIVATE, -1);
    struct exposed e = expose_as(other, 4096, "always", false);
    EXPECT_ACCESS(e.win, "adopted");
    drive_to_adoption(&e);
    withdraw(&e);
    finish(thread);
    munmap(other, 4096);
    expect_no_store_lost();
}

static void *expose_own_stack(void *unused)
{
    memory = __builtin_alloca(64 + (size_t)size * 8);
    rounds++;
    while (!stop)
        sem_wait(&work_to_do);
    memory = NULL;
    return unused;
}

static void another_threads_stack_stays_copied(void)
{
    stop = false;
    rounds = 0;
    sem_init(&work_to_do, 0, 0);
    pthread_t thread = start(expose_own_stack);
    struct exposed e = expose((void *)memory, 64);
    drive_to_refusal(&e, "it lies in a stack");
    withdraw(&e);
    stop = true;
    sem_post(&work_to_do);
    finish(thread);
}

/* As when the kernel merges a new thread's stack with the array that was mapped just before. */
static void array_above_a_stack_is_adopted(void)
{
    size_t page = (size_t)getpagesize();
    char *guard = map_pages(page + MIB + BYTES, MAP_PRIVATE, -1), *array = guard + page + MIB;
    EXPECT_EQ(mprotect(guard, page, PROT_NONE), 0);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, guard + page, MIB);
    stop = false;
    rounds = 0;
    memory = (long *)(void *)array;
    sem_init(&work_to_do, 0, 0);
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, &attributes, sleep_as_a_pool_does, NULL), 0);
    pthread_attr_destroy(&attributes);

    struct exposed e = expose(guard + page, MIB + BYTES);
    drive_to_refusal(&e, "it lies in a stack");
    withdraw(&e);
#ifdef __x86_64__ /* elsewhere, the end of a stack is not known */
    e = adopted(array, BYTES);
    EXPECT(!is_shared(array - 1));
    withdraw(&e);
#endif
    stop = true;
    sem_post(&work_to_do);
    finish(thread);
    munmap(guard, page + MIB);
    expect_no_store_lost();
}

/* Once there has been a thread, the C library writes to a child's streams before any handler. */
static void fork_survives_an_adopted_stream(void)
{
    FILE *stream = tmpfile();
    EXPECT(stream != NULL);
    MPI_Win win;
    MPI_Info always = policy_info("always");
    MPI_Win_create(stream, 512, 1, always, MPI_COMM_WORLD, &win);
    EXPECT_ACCESS(win, "adopted");
    pid_t child = fork();
    if (child == 0)
        _exit(fputs("child", stream) < 0);
    int status = -1;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
    EXPECT_EQ(ftell(stream), 0);
    MPI_Win_free(&win);
    MPI_Info_free(&always);
    fclose(stream);
}

static const struct test_case cases[] = {
    CASE(signal_handler_loses_nothing),
    CASE(running_thread_delays_adoption),
    CASE(thread_started_after_adoption_loses_nothing),
    CASE(sleeping_thread_allows_adoption),
    CASE(spinning_thread_is_awaited),
    CASE(always_adopts_beside_a_running_thread),
    CASE(many_mappings_delay_adoption_until_it_is_safe),
    CASE(another_threads_stack_stays_copied),
    CASE(array_above_a_stack_is_adopted),
    CASE(fork_survives_an_adopted_stream),
};

int main(int argc, char **argv)
{
    return RUN_CASES_THREADED(argc, argv, cases, MPI_THREAD_FUNNELED);
}
