/*
 * Lesson 7: datatypes. With one put, rank 0 fills the last column of a matrix on rank 1.
 * The mistake: giving the number of ints as the count of columns.
 */
#include "lesson.h"

enum { ROWS = 4, COLUMNS = 5 };

int main(int argc, char **argv)
{
    lesson_begin(argc, argv);
    MPI_Win win;
    const int *matrix = lesson_window("matrix", ROWS * COLUMNS, &win);
    const int values[ROWS] = {1, 2, 3, 4};

    MPI_Datatype column;
    MPI_Type_vector(ROWS, 1, COLUMNS, MPI_INT, &column); /* ROWS single ints, COLUMNS apart */
    MPI_Type_commit(&column);

    MPI_Win_fence(0, win);
    int target_count = mistake ? ROWS : 1;
    if (rank == 0)
        MPI_Put(values, ROWS, MPI_INT, 1, COLUMNS - 1, target_count, column, win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);

    int digits = 0;
    for (int row = 0; row < ROWS; row++)
        digits = 10 * digits + matrix[row * COLUMNS + COLUMNS - 1];
    if (rank == 1)
        lesson_expect("the last column, read downward,", digits, 1234);

    MPI_Type_free(&column);
    MPI_Win_free(&win);
    return lesson_end();
}
