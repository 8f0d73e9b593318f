/*
 * Lesson 10: a queue lock, after Mellor-Crummey and Scott. The ranks that want the lock form a
 * list, and each polls only its own memory until the one ahead hands over. Holding the lock, each
 * rank adds 1 to a counter in another window.
 * The mistake: handing over while the put to the counter is still on its way.
 */
#include "lesson.h"

/* Each rank's cells. They name a rank by its number plus one, so that 0 is nobody. */
enum {
    TAIL,    /* the last in the queue; only rank 0's is used */
    NEXT,    /* who is behind this rank */
    GRANTED, /* by whom this rank was given the lock */
    CELLS,
};

/* One atomic on a cell, completed. Returns what the cell held. */
static int atomic(MPI_Op op, int value, int target, int cell, MPI_Win queue)
{
    int old;
    MPI_Fetch_and_op(&value, &old, MPI_INT, target, cell, op, queue);
    MPI_Win_flush(target, queue);
    return old;
}

/* Waits until somebody signs this rank's cell, and clears it for the next time. */
static int await(int cell, MPI_Win queue)
{
    while (atomic(MPI_NO_OP, 0, rank, cell, queue) == 0)
        continue;
    return atomic(MPI_REPLACE, 0, rank, cell, queue);
}

static void acquire(MPI_Win queue)
{
    int ahead = atomic(MPI_REPLACE, rank + 1, 0, TAIL, queue);
    if (ahead == 0)
        return;
    atomic(MPI_REPLACE, rank + 1, ahead - 1, NEXT, queue);
    await(GRANTED, queue);
}

static void release(MPI_Win queue)
{
    int self = rank + 1, nobody = 0, last;
    MPI_Compare_and_swap(&nobody, &self, &last, MPI_INT, 0, TAIL, queue);
    MPI_Win_flush(0, queue);
    if (last == self)
        return;
    int behind = await(NEXT, queue); /* it has joined the queue, but may not have told us yet */
    atomic(MPI_REPLACE, self, behind - 1, GRANTED, queue);
}

int main(int argc, char **argv)
{
    lesson_begin(argc, argv);
    MPI_Win queue, data;
    lesson_window("queue", CELLS, &queue);
    const int *counter = lesson_window("counter", 1, &data);
    int count;
    MPI_Win_lock_all(0, queue);
    MPI_Win_lock_all(0, data);

    acquire(queue);
    MPI_Get(&count, 1, MPI_INT, 0, 0, 1, MPI_INT, data);
    MPI_Win_flush(0, data);
    count++;
    MPI_Put(&count, 1, MPI_INT, 0, 0, 1, MPI_INT, data);
    if (!mistake)
        MPI_Win_flush(0, data); /* the flushes in release() are for the other window */
    release(queue);

    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_unlock_all(data);
    MPI_Win_unlock_all(queue);
    int total = lesson_read(counter, data);
    if (rank == 0)
        lesson_expect("the counter", total, size);
    MPI_Win_free(&data);
    MPI_Win_free(&queue);
    return lesson_end();
}
