/*
 * Heat diffusion on a square plate, with the halos exchanged by MPI_Put between fences.
 *
 *     mpicc stencil.c -o stencil && mpiexec -n 4 ./stencil [SIDE [STEPS]]
 *
 * The ranks form a 2-D grid and each owns a tile of the plate, framed by one layer of halo cells.
 * In each step a rank puts its edges into its neighbours' halos, then averages every cell with the
 * four around it. At the end each rank compares its tile with the whole plate computed serially.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_SIDE = 256, DEFAULT_STEPS = 100, MAX_SIDE = 16384, MAX_STEPS = 1000000 };

/* A rectangle of the plate. It is stored with its halo, so cell (1, 1) is its first own cell. */
struct tile {
    int rank;
    int top, left;
    int rows, columns;
};

static MPI_Aint cell(struct tile tile, int row, int column)
{
    return (MPI_Aint)row * (tile.columns + 2) + column;
}

static MPI_Aint cell_count(struct tile tile)
{
    return cell(tile, tile.rows + 2, 0);
}

/* The tile at (y, x) in the grid of ranks. Beyond the plate's edge its rank is MPI_PROC_NULL. */
static struct tile tile_at(int side, const int grid[2], int y, int x)
{
    struct tile tile = {.top = side * y / grid[0], .left = side * x / grid[1]};
    tile.rows = side * (y + 1) / grid[0] - tile.top;
    tile.columns = side * (x + 1) / grid[1] - tile.left;
    tile.rank = y < 0 || y >= grid[0] || x < 0 || x >= grid[1] ? MPI_PROC_NULL : y * grid[1] + x;
    return tile;
}

/* Fills the two copies of a tile that the steps alternate between. The plate's rim stays at 0. */
static void set_initial_heat(double *heat, struct tile tile)
{
    for (MPI_Aint i = 0; i < 2 * cell_count(tile); i++)
        heat[i] = 0;
    for (int y = 1; y <= tile.rows; y++)
        for (int x = 1; x <= tile.columns; x++)
            heat[cell(tile, y, x)] = ((tile.top + y) * 31 + (tile.left + x) * 17) % 101;
}

static void diffuse(double *heat, struct tile tile, int step)
{
    const double *now = heat + step % 2 * cell_count(tile);
    double *next = heat + (step + 1) % 2 * cell_count(tile);
    for (int y = 1; y <= tile.rows; y++)
        for (int x = 1; x <= tile.columns; x++)
            next[cell(tile, y, x)] =
                (now[cell(tile, y, x)] + now[cell(tile, y - 1, x)] + now[cell(tile, y + 1, x)] +
                 now[cell(tile, y, x - 1)] + now[cell(tile, y, x + 1)]) /
                5;
}

/* A column's cells lie a row apart, and tiles differ in width, so each tile has its own type. */
static MPI_Datatype column_type(struct tile tile)
{
    MPI_Datatype type;
    MPI_Type_vector(tile.rows, 1, tile.columns + 2, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

/* Where a cell of the copy that a step reads lies in its owner's window. */
static MPI_Aint at(struct tile tile, int step, int row, int column)
{
    return step % 2 * cell_count(tile) + cell(tile, row, column);
}

static void simulate(double *heat, MPI_Win win, int side, const int grid[2], int rank, int steps)
{
    int y = rank / grid[1], x = rank % grid[1];
    struct tile me = tile_at(side, grid, y, x);
    struct tile north = tile_at(side, grid, y - 1, x), south = tile_at(side, grid, y + 1, x);
    struct tile west = tile_at(side, grid, y, x - 1), east = tile_at(side, grid, y, x + 1);
    MPI_Datatype my_column = column_type(me);
    MPI_Datatype west_column = column_type(west), east_column = column_type(east);

    for (int step = 0; step < steps; step++) {
        MPI_Win_fence(MPI_MODE_NOPRECEDE, win);
        MPI_Put(&heat[at(me, step, 1, 1)], me.columns, MPI_DOUBLE, north.rank,
                at(north, step, north.rows + 1, 1), me.columns, MPI_DOUBLE, win);
        MPI_Put(&heat[at(me, step, me.rows, 1)], me.columns, MPI_DOUBLE, south.rank,
                at(south, step, 0, 1), me.columns, MPI_DOUBLE, win);
        MPI_Put(&heat[at(me, step, 1, 1)], 1, my_column, west.rank,
                at(west, step, 1, west.columns + 1), 1, west_column, win);
        MPI_Put(&heat[at(me, step, 1, me.columns)], 1, my_column, east.rank, at(east, step, 1, 0),
                1, east_column, win);
        MPI_Win_fence(MPI_MODE_NOSUCCEED, win); /* Only now have the halos arrived. */
        diffuse(heat, me, step);
    }

    MPI_Type_free(&my_column);
    MPI_Type_free(&west_column);
    MPI_Type_free(&east_column);
}

static int count_wrong_cells(const double *heat, struct tile me, int side, int steps)
{
    struct tile plate = {.rows = side, .columns = side};
    double *serial = malloc(2 * (size_t)cell_count(plate) * sizeof(double));
    if (!serial) {
        fprintf(stderr, "stencil: no memory for the serial answer\n");
        exit(MPI_Abort(MPI_COMM_WORLD, 1));
    }
    set_initial_heat(serial, plate);
    for (int step = 0; step < steps; step++)
        diffuse(serial, plate, step);

    int wrong = 0;
    for (int y = 1; y <= me.rows; y++)
        for (int x = 1; x <= me.columns; x++)
            wrong += heat[at(me, steps, y, x)] != serial[at(plate, steps, me.top + y, me.left + x)];
    free(serial);
    return wrong;
}

/* The number in `text`, or 0 unless it lies in 1..max. */
static int parse_count(const char *text, int max)
{
    char *end;
    long value = strtol(text, &end, 10);
    return *end == '\0' && value >= 1 && value <= max ? (int)value : 0;
}

int main(int argc, char **argv)
{
    int rank, size, grid[2] = {0, 0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Dims_create(size, 2, grid);

    /* Every rank needs at least one row, and grid[0] is the grid's longer side. */
    int default_side = grid[0] > DEFAULT_SIDE ? grid[0] : DEFAULT_SIDE;
    int side = argc > 1 ? parse_count(argv[1], MAX_SIDE) : default_side;
    int steps = argc > 2 ? parse_count(argv[2], MAX_STEPS) : DEFAULT_STEPS;
    if (argc > 3 || side < grid[0] || steps == 0) {
        if (rank == 0)
            fprintf(stderr, "usage: stencil [SIDE [STEPS]], SIDE in %d..%d and STEPS in 1..%d\n",
                    grid[0], MAX_SIDE, MAX_STEPS);
        MPI_Finalize();
        return 2;
    }

    struct tile me = tile_at(side, grid, rank / grid[1], rank % grid[1]);
    double *heat;
    MPI_Win win;
    MPI_Win_allocate(2 * cell_count(me) * (MPI_Aint)sizeof(double), sizeof(double), MPI_INFO_NULL,
                     MPI_COMM_WORLD, &heat, &win);
    MPI_Win_set_name(win, "plate");
    set_initial_heat(heat, me);

    double start = MPI_Wtime();
    simulate(heat, win, side, grid, rank, steps);
    double seconds = MPI_Wtime() - start;

    int wrong = count_wrong_cells(heat, me, side, steps);
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0) {
        printf("stencil: %d x %d cells on %d x %d ranks, %d steps in %.1f ms: ", side, side,
               grid[0], grid[1], steps, seconds * 1e3);
        if (wrong)
            printf("WRONG, %d cells differ from the serial answer\n", wrong);
        else
            printf("correct, every cell equals the serial answer\n");
    }

    MPI_Win_free(&win);
    MPI_Finalize();
    return wrong ? 1 : 0;
}
