/* Threads, sections and tasks each have their own clock. See mistakes.h. */
#include <pthread.h>
#include <stdatomic.h>

#include "mistakes.h"

static atomic_int flag;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;

/* Fills a cell of this rank's from a cell of the owner's. A macro, so that each use has its line.
 */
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

RUN_CASES(posix_threads, sections_on_one_thread, tasks)
