/*
 * What the lessons share. Each is a correct program, and makes its classic mistake when it is given
 * the argument "mistake". docs/tutorial.md goes through them.
 *
 *     mpicc -g 01-fence.c -o fence
 *     mpiexec -n 2 ./fence
 *     mpiexec -n 2 --lazy ./fence mistake
 */
#ifndef LESSON_H
#define LESSON_H

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int rank, size; /* in MPI_COMM_WORLD */
static bool mistake;
static int exit_status;

static inline void lesson_begin(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    mistake = argc == 2 && strcmp(argv[1], "mistake") == 0;
    if (size >= 2 && (argc == 1 || mistake))
        return;
    if (rank == 0)
        fprintf(stderr, "usage: mpiexec -n RANKS %s [mistake], with at least 2 ranks\n", argv[0]);
    MPI_Finalize();
    exit(2);
}

/*
 * Collective: a window of `count` ints on each rank, all zero. Displacements in it count ints, and
 * messages call it by its name. Returns this rank's own ints.
 */
static inline int *lesson_window(const char *name, int count, MPI_Win *win)
{
    int *ints;
    MPI_Aint bytes = count * (MPI_Aint)sizeof(int);
    MPI_Win_allocate(bytes, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &ints, win);
    MPI_Win_set_name(*win, name);

    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, *win);
    memset(ints, 0, (size_t)bytes);
    MPI_Win_unlock(rank, *win);
    MPI_Barrier(MPI_COMM_WORLD); /* nobody may start before all have cleared theirs */
    return ints;
}

/* Collective, outside any epoch: reads this rank's own int, once every rank has got this far. */
static inline int lesson_read(const int *own, MPI_Win win)
{
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock(MPI_LOCK_SHARED, rank, 0, win);
    int value = *own;
    MPI_Win_unlock(rank, win);
    return value;
}

static inline void lesson_expect(const char *what, int value, int expected)
{
    if (value == expected) {
        printf("right: %s is %d\n", what, value);
    } else {
        printf("WRONG: %s is %d, not %d\n", what, value, expected);
        exit_status = 1;
    }
}

/* Gives main's result. */
static inline int lesson_end(void)
{
    MPI_Finalize();
    return exit_status;
}

#endif
