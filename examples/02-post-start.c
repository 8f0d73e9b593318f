/*
 * Lesson 2: post, start, complete and wait. In a ring, each rank passes a number to the right, and
 * synchronises with its two neighbours only.
 * The mistake: every rank accesses its neighbour before it exposes its own window.
 */
#include "lesson.h"

static MPI_Group group_of(int member)
{
    MPI_Group world, group;
    MPI_Comm_group(MPI_COMM_WORLD, &world);
    MPI_Group_incl(world, 1, &member, &group);
    MPI_Group_free(&world);
    return group;
}

int main(int argc, char **argv)
{
    lesson_begin(argc, argv);
    MPI_Win win;
    const int *from_left = lesson_window("ring", 1, &win);
    int left = (rank + size - 1) % size, right = (rank + 1) % size, number = 100 + rank;
    MPI_Group origins = group_of(left), targets = group_of(right);

    if (!mistake)
        MPI_Win_post(origins, 0, win); /* "my left neighbour may come" */
    MPI_Win_start(targets, 0, win);    /* "I will visit my right neighbour" */
    MPI_Put(&number, 1, MPI_INT, right, 0, 1, MPI_INT, win);
    MPI_Win_complete(win); /* "I have left" */
    if (mistake)
        MPI_Win_post(origins, 0, win);
    MPI_Win_wait(win); /* "my visitors have left, and their data is here" */
    if (rank == 0)
        lesson_expect("the number from the left", *from_left, 100 + left);

    MPI_Group_free(&origins);
    MPI_Group_free(&targets);
    MPI_Win_free(&win);
    return lesson_end();
}
