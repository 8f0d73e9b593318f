/* Cartesian topologies, mostly on a grid of 2 rows and 3 columns whose rows wrap around. */
/* test-run: 7 */
#include <limits.h>

#include "objects.h"

static const int sizes[] = {2, 3}, periods[] = {0, 1};

/* MPI_COMM_NULL at rank 6. */
static MPI_Comm make_grid(void)
{
    MPI_Comm grid;
    int mapped;
    MPI_Cart_create(MPI_COMM_WORLD, 2, sizes, periods, true, &grid);
    MPI_Cart_map(MPI_COMM_WORLD, 2, sizes, periods, &mapped);
    EXPECT_EQ(grid == MPI_COMM_NULL, rank >= 6);
    EXPECT_EQ(mapped, rank < 6 ? rank_in(grid) : MPI_UNDEFINED);
    return grid;
}

static int topology_of(MPI_Comm comm)
{
    int status;
    MPI_Topo_test(comm, &status);
    return status;
}

static void duplicates_keep_the_grid(void)
{
    MPI_Comm grid = make_grid(), copy;
    if (grid == MPI_COMM_NULL)
        return;
    MPI_Comm_split(grid, 0, 0, &copy);
    EXPECT_EQ(topology_of(copy), MPI_UNDEFINED);
    MPI_Comm_free(&copy);
    MPI_Comm_dup(grid, &copy);
    MPI_Comm_free(&grid);
    EXPECT_EQ(topology_of(copy), MPI_CART);

    int got_sizes[2], got_periods[2], coords[2], found;
    MPI_Cart_get(copy, 2, got_sizes, got_periods, coords);
    EXPECT(!memcmp(got_sizes, sizes, sizeof sizes) &&
           !memcmp(got_periods, periods, sizeof periods));
    EXPECT(coords[0] == rank / 3 && coords[1] == rank % 3);
    MPI_Cart_coords(copy, 5, 2, coords);
    EXPECT(coords[0] == 1 && coords[1] == 2);
    MPI_Cart_rank(copy, (int[]){1, -5}, &found);
    EXPECT_EQ(found, 4);
    MPI_Comm_free(&copy);
}

static void shifts_wrap_or_fall_off(void)
{
    MPI_Comm grid = make_grid();
    int from, to, row = rank / 3 * 3;
    if (grid == MPI_COMM_NULL)
        return;
    MPI_Cart_shift(grid, 0, 1, &from, &to);
    EXPECT_EQ(from, rank < 3 ? MPI_PROC_NULL : rank - 3);
    EXPECT_EQ(to, rank < 3 ? rank + 3 : MPI_PROC_NULL);
    MPI_Cart_shift(grid, 1, INT_MIN, &from, &to); /* 1 modulo 3 */
    EXPECT_EQ(from, row + (rank + 2) % 3);
    EXPECT_EQ(to, row + (rank + 1) % 3);
    MPI_Comm_free(&grid);
}

static void subgrids(void)
{
    MPI_Comm grid = make_grid(), part;
    if (grid == MPI_COMM_NULL)
        return;
    int length, periodic, coordinate, sum, count;
    MPI_Cart_sub(grid, (int[]){1, 0}, &part);
    MPI_Cart_get(part, 1, &length, &periodic, &coordinate);
    EXPECT(length == 2 && !periodic && coordinate == rank / 3);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, part);
    EXPECT_EQ(sum, 2 * (rank % 3) + 3);
    MPI_Comm_free(&part);

    MPI_Cart_sub(grid, (int[]){0, 0}, &part);
    MPI_Cartdim_get(part, &count);
    MPI_Cart_rank(part, NULL, &coordinate);
    EXPECT(count == 0 && coordinate == 0 && size_of(part) == 1);
    MPI_Comm_free(&part);
    MPI_Comm_free(&grid);
}

static void dims_are_balanced(void)
{
    static const struct {
        int points, given[3], chosen[3];
    } rows[] = {
        {1, {0, 0, 0}, {1, 1, 1}},
        {7, {0, 0, 0}, {7, 1, 1}},
        {6, {0, 3, 0}, {2, 3, 1}},
        {72, {0, 0, 1}, {9, 8, 1}},
        {360, {0, 0, 0}, {10, 6, 6}},
        {24, {2, 3, 4}, {2, 3, 4}},
        {INT_MAX, {0, 0, 0}, {INT_MAX, 1, 1}},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        int dims[3];
        test_context("%d points", rows[i].points);
        memcpy(dims, rows[i].given, sizeof dims);
        MPI_Dims_create(rows[i].points, 3, dims);
        EXPECT(memcmp(dims, rows[i].chosen, sizeof dims) == 0);
    }
}

static void mistakes(void)
{
    return_errors();
    MPI_Comm world = MPI_COMM_WORLD, grid = make_grid(), made = world;
    int a, b, huge[] = {65536, 65536};
    EXPECT_ERROR(MPI_Dims_create(7, 2, ((int[]){2, 0})), MPI_ERR_DIMS);
    EXPECT_ERROR(MPI_Dims_create(8, 2, ((int[]){2, 2})), MPI_ERR_DIMS);
    EXPECT_ERROR(MPI_Dims_create(8, 2, ((int[]){-2, 0})), MPI_ERR_DIMS);
    EXPECT_ERROR(MPI_Cart_create(world, 2, huge, periods, 0, &made), MPI_ERR_ARG);
    EXPECT(made == MPI_COMM_NULL);
    EXPECT_ERROR(MPI_Cart_create(world, 2, periods, periods, 0, &made), MPI_ERR_DIMS);
    EXPECT_ERROR(MPI_Cart_shift(world, 0, 1, &a, &b), MPI_ERR_TOPOLOGY);
    if (grid == MPI_COMM_NULL)
        return;
    EXPECT_ERROR(MPI_Cart_shift(grid, 2, 1, &a, &b), MPI_ERR_ARG);
    EXPECT_ERROR(MPI_Cart_rank(grid, sizes, &a), MPI_ERR_ARG);
    EXPECT_ERROR(MPI_Cart_coords(grid, 6, 2, huge), MPI_ERR_RANK);
    EXPECT_ERROR(MPI_Cart_coords(grid, 0, 1, &a), MPI_ERR_ARG);
    MPI_Comm_free(&grid);
}

static const struct test_case cases[] = {
    CASE(duplicates_keep_the_grid),
    CASE(shifts_wrap_or_fall_off),
    CASE(subgrids),
    CASE(dims_are_balanced),
    CASE(mistakes),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
