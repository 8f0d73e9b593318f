/* Threads, sections and tasks each have their own clock. See mistakes.h. */
#include <pthread.h>
#include <stdatomic.h>
#include <threads.h>

#include "mistakes.h"

static atomic_int flag;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

/* Fills a cell of this rank's from the owner's first. A macro, so that each use has its line. */
#define FETCH(cell) (MPI_Get(&cells[cell], CELL(0), win), MPI_Win_flush(OWNER, win))

static void *fetch_and_raise_flag(void *unused)
{
    FETCH(1); /* names: relaxed */
    atomic_store_explicit(&flag, 1, wrong ? memory_order_relaxed : memory_order_release);
    FETCH(2);
    pthread_mutex_lock(&mutex);
    atomic_store_explicit(&flag, 2, memory_order_relaxed);
    pthread_cond_signal(&condition);
    pthread_mutex_unlock(&mutex);
    FETCH(3);
    return unused;
}

static void posix_threads(void)
{
    pthread_t thread;
    MPI_Win_lock_all(0, win);
    cells[1] = 1;
    pthread_mutex_lock(&mutex);
    pthread_create(&thread, NULL, fetch_and_raise_flag, NULL);
    while (!atomic_load_explicit(&flag, memory_order_acquire))
        sched_yield();
    sink = cells[1]; /* names: relaxed */
    while (atomic_load_explicit(&flag, memory_order_relaxed) != 2)
        pthread_cond_wait(&condition, &mutex);
    pthread_mutex_unlock(&mutex);
    sink = cells[2];
    pthread_join(thread, NULL);
    sink = cells[3];
    MPI_Win_unlock_all(win);
}

static void fetch_once(void)
{
    FETCH(1); /* names: once */
}

static void fetch_once_more(void)
{
    FETCH(2);
}

static void initialise(void)
{
    static pthread_once_t posix = PTHREAD_ONCE_INIT;
    static once_flag standard = ONCE_FLAG_INIT;
    pthread_once(&posix, fetch_once);
    sink = cells[1];
    call_once(&standard, fetch_once_more);
    sink = cells[2];
}

static void await_flag(int value)
{
    while (atomic_load_explicit(&flag, memory_order_relaxed) != value)
        sched_yield();
}

static void *initialise_first(void *unused)
{
    initialise();
    atomic_store_explicit(&flag, 3, memory_order_relaxed);
    FETCH(3);
    return unused;
}

static void once_and_other_joins(void)
{
    pthread_t thread;
    MPI_Win_lock_all(0, win);
    pthread_create(&thread, NULL, initialise_first, NULL);
    await_flag(3);
    sink = cells[wrong ? 1 : 4]; /* names: once */
    initialise();
    while (pthread_tryjoin_np(thread, NULL))
        sched_yield();
    sink = cells[3];
    MPI_Win_unlock_all(win);
}

static mtx_t standard_mutex;
static cnd_t standard_condition;

static int fetch_in_standard_thread(void *unused)
{
    (void)unused;
    FETCH(1); /* names: standard */
    mtx_lock(&standard_mutex);
    atomic_store_explicit(&flag, 4, memory_order_relaxed);
    cnd_signal(&standard_condition);
    mtx_unlock(&standard_mutex);
    FETCH(2);
    return -7;
}

static void standard_threads(void)
{
    thrd_t thread;
    int result;
    mtx_init(&standard_mutex, mtx_plain);
    cnd_init(&standard_condition);
    MPI_Win_lock_all(0, win);
    cells[1] = 1;
    mtx_lock(&standard_mutex);
    thrd_create(&thread, fetch_in_standard_thread, NULL);
    sink = cells[wrong ? 1 : 3]; /* names: standard */
    while (atomic_load_explicit(&flag, memory_order_relaxed) != 4)
        cnd_wait(&standard_condition, &standard_mutex);
    mtx_unlock(&standard_mutex);
    sink = cells[1];
    thrd_join(thread, &result);
    sink = cells[2];
    MPI_Win_unlock_all(win);
    if (result != -7)
        MPI_Abort(MPI_COMM_WORLD, 2);
}

static void sections_on_one_thread(void)
{
    MPI_Win_lock_all(0, win);
#pragma omp parallel sections num_threads(1)
    {
#pragma omp section
        FETCH(1); /* names: section */
#pragma omp section
        sink = cells[wrong ? 1 : 2]; /* names: section */
    }
    sink = cells[1];
    MPI_Win_unlock_all(win);
}

static void tasks(void)
{
    MPI_Win_lock_all(0, win);
#pragma omp parallel num_threads(2)
    {
#pragma omp single
        {
#pragma omp task
            FETCH(1);                    /* names: task */
            sink = cells[wrong ? 1 : 2]; /* names: task */
#pragma omp taskwait
            sink = cells[1];
#pragma omp task depend(out : cells[3])
            FETCH(3);
#pragma omp task depend(in : cells[3])
            cells[4] = cells[3];
#pragma omp taskloop num_tasks(4)
            for (int i = 8; i < 16; i++)
                FETCH(i);
            cells[5] = cells[8] + cells[15];
        }
        sink = cells[4];
    }
    MPI_Win_unlock_all(win);
}

RUN_CASES(posix_threads, once_and_other_joins, standard_threads, sections_on_one_thread, tasks)
