/* The reductions, with user-defined and predefined operations. */
/* test-run: 1,2,3,8 */
/* test-run: 19 -- sums_have_the_same_bits_everywhere minloc_breaks_ties_by_index */
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#include "forms.h"

#define WORLD MPI_COMM_WORLD

enum { LONGEST = 9000, MARK = 77 };

/* The map x -> scale * x + shift. Composing them is associative but not commutative. */
struct map {
    uint32_t mark; /* no part of the datatype */
    uint32_t scale, shift;
};

static MPI_Datatype map_type;
static MPI_Op compose_op;
static struct map input[LONGEST + 1], output[LONGEST + 1];

static void compose(const struct map *first, struct map *second)
{
    second->shift += second->scale * first->shift;
    second->scale *= first->scale;
}

static void compose_c(void *in, void *inout, MPI_Count *length, MPI_Datatype *type)
{
    EXPECT(*type == map_type);
    for (MPI_Count i = 0; i < *length; i++)
        compose((struct map *)in + i, (struct map *)inout + i);
}

static void compose_int(void *in, void *inout, int *length, MPI_Datatype *type)
{
    compose_c(in, inout, &(MPI_Count){*length}, type);
}

static struct map map_of(int owner, int index)
{
    return (struct map){MARK, (uint32_t)(2 * (owner + index) + 3), (uint32_t)(owner * 7 + index)};
}

/* Gives the send buffer. */
static const void *fill(int length, bool here_in_place)
{
    for (int i = 0; i <= length; i++) {
        input[i] = map_of(rank, i);
        output[i] = here_in_place ? input[i] : (struct map){.mark = MARK};
    }
    return here_in_place ? MPI_IN_PLACE : input;
}

/* The output holds items from `first` on, composed over the ranks below `ranks`. */
static void expect_composed(int first, int length, int ranks)
{
    for (int i = 0; i < length; i++) {
        struct map expected = map_of(ranks - 1, first + i);
        for (int owner = ranks - 2; owner >= 0; owner--) {
            struct map earlier = map_of(owner, first + i);
            compose(&earlier, &expected);
        }
        EXPECT(memcmp(&output[i], &expected, sizeof expected) == 0);
    }
    EXPECT(in_place || output[length].scale == 0);
}

static void reduce_once(void)
{
    const void *mine = fill(count, in_place && rank == root);
    IN_FORM(Reduce, Ireduce, mine, rank == root ? output : NULL, count, map_type, compose_op, root,
            WORLD);
    if (rank == root)
        expect_composed(0, count, size);
}

static void allreduce_once(void)
{
    IN_FORM(Allreduce, Iallreduce, fill(count, in_place), output, count, map_type, compose_op,
            WORLD);
    expect_composed(0, count, size);
}

static void scan_once(void)
{
    IN_FORM(Scan, Iscan, fill(count, in_place), output, count, map_type, compose_op, WORLD);
    expect_composed(0, count, rank + 1);
}

static void exscan_once(void)
{
    void *result = rank > 0 || in_place ? output : NULL;
    IN_FORM(Exscan, Iexscan, fill(count, in_place), result, count, map_type, compose_op, WORLD);
    if (rank > 0 || in_place)
        expect_composed(0, count, rank > 0 ? rank : 1);
}

static void reduce_scatter_block_once(void)
{
    int each = count / size;
    IN_FORM(Reduce_scatter_block, Ireduce_scatter_block, fill(count, in_place), output, each,
            map_type, compose_op, WORLD);
    expect_composed(rank * each, each, size);
}

static void reduce_scatter_once(void)
{
    struct numbers counts;
    int first = 0;
    for (int peer = 0; peer < size; peer++) {
        numbers_set(&counts, peer, count / size * ((peer + root) % 3) / 2);
        first += peer < rank ? counts.small[peer] : 0;
    }
    IN_FORM(Reduce_scatter, Ireduce_scatter, fill(count, in_place), output, NUMBERS(counts),
            map_type, compose_op, WORLD);
    expect_composed(first, counts.small[rank], size);
}

static void run(void (*body)(void))
{
    static const int lengths[] = {0, 1, 50, LONGEST};
    MPI_Datatype fields;
    MPI_Type_create_hindexed_block(1, 2, (MPI_Aint[]){offsetof(struct map, scale)}, MPI_UINT32_T,
                                   &fields);
    MPI_Type_create_resized(fields, 0, sizeof(struct map), &map_type);
    MPI_Type_free(&fields);
    MPI_Type_commit(&map_type);
    if (rank % 2)
        MPI_Op_create_c(compose_c, false, &compose_op);
    else
        MPI_Op_create(compose_int, false, &compose_op);
    for_each_variant(body, lengths, COUNT_OF(lengths));
    MPI_Op_free(&compose_op);
    EXPECT(compose_op == MPI_OP_NULL);
    MPI_Type_free(&map_type);
}

#define REDUCE_CASE(name)  \
    static void name(void) \
    {                      \
        run(name##_once);  \
    }

REDUCE_CASE(reduce)
REDUCE_CASE(allreduce)
REDUCE_CASE(scan)
REDUCE_CASE(exscan)
REDUCE_CASE(reduce_scatter_block)
REDUCE_CASE(reduce_scatter)

/* Whatever the rank, the root and the length, and so the algorithm. */
static void sums_have_the_same_bits_everywhere(void)
{
    static double terms[LONGEST], sums[LONGEST];
    for (int i = 0; i < LONGEST; i++)
        terms[i] = (rank % 2 ? 1e9 : 1.0) / (3 + rank + i) * (rank % 4 == 3 ? -1 : 1);
    MPI_Allreduce(terms, sums, LONGEST, MPI_DOUBLE, MPI_SUM, WORLD);
    for (int i = 0; i < 40; i++) {
        double sum;
        MPI_Allreduce(&terms[i], &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
        EXPECT(sum == sums[i]);
        MPI_Reduce(&terms[i], &sum, 1, MPI_DOUBLE, MPI_SUM, i % size, WORLD);
        MPI_Bcast(&sum, 1, MPI_DOUBLE, i % size, WORLD);
        EXPECT(sum == sums[i]);
    }
}

/* Each pair of ranks meets a different number of times, under different rank numbers. */
static void short_sums_on_overlapping_communicators(void)
{
    MPI_Comm comms[3];
    for (int i = 0; i < 3; i++)
        MPI_Comm_split(WORLD, rank % (i + 1), i % 2 ? -rank : rank, &comms[i]);
    for (int round = 0; round < 300; round++) {
        int modulus = round % 7 % 3 + 1, expected = 0;
        int sums[2] = {rank + round, 1};
        for (int peer = rank % modulus; peer < size; peer += modulus)
            expected += peer + round;
        MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_INT, MPI_SUM, comms[modulus - 1]);
        EXPECT_EQ(sums[0], expected);
        if (round % 5 == 0 && rank % 2)
            MPI_Barrier(comms[1]);
    }
    for (int i = 0; i < 3; i++)
        MPI_Comm_free(&comms[i]);
}

static void minloc_breaks_ties_by_index(void)
{
    struct {
        double value;
        int index;
        int beyond; /* lies in the pair's padding */
    } pairs[2] = {{rank % 2, size - rank, MARK}, {-rank, rank, MARK}};
    MPI_Allreduce(MPI_IN_PLACE, pairs, 2, MPI_DOUBLE_INT, MPI_MINLOC, WORLD);
    EXPECT(pairs[0].value == 0 && pairs[0].index == 2 - size % 2);
    EXPECT(pairs[1].value == 1 - size && pairs[1].index == size - 1);
    EXPECT(pairs[0].beyond == MARK && pairs[1].beyond == MARK);
}

static void predefined_operation_on_derived_types(void)
{
    for (int block = 1; block <= 2; block++) {
        int cells[4][3];
        MPI_Datatype rows_backwards;
        MPI_Type_vector(4, block, -3, MPI_INT, &rows_backwards);
        MPI_Type_commit(&rows_backwards);
        for (int i = 0; i < 12; i++)
            cells[i / 3][i % 3] = i + rank;
        MPI_Allreduce(MPI_IN_PLACE, cells[3], 1, rows_backwards, MPI_SUM, WORLD);
        for (int i = 0; i < 12; i++)
            EXPECT_EQ(cells[i / 3][i % 3],
                      i % 3 < block ? i * size + size * (size - 1) / 2 : i + rank);
        MPI_Type_free(&rows_backwards);
    }
}

static void absolute_addresses(void)
{
    long total = rank;
    MPI_Aint address;
    MPI_Datatype absolute;
    MPI_Get_address(&total, &address);
    MPI_Type_create_hindexed_block(1, 1, &address, MPI_LONG, &absolute);
    MPI_Type_commit(&absolute);
    MPI_Allreduce(MPI_IN_PLACE, MPI_BOTTOM, 1, absolute, MPI_SUM, WORLD);
    EXPECT_EQ(*(volatile long *)&total, size * (size - 1) / 2);
    MPI_Type_free(&absolute);
}

static void reduce_local(void)
{
    int in[] = {1, 5, INT_MAX}, inout[] = {4, 2, 1};
    MPI_Reduce_local(in, inout, 2, MPI_INT, MPI_MAX);
    MPI_Reduce_local_c(in, inout, 3, MPI_INT, MPI_SUM);
    EXPECT(inout[0] == 5 && inout[1] == 10 && inout[2] == INT_MIN);
}

static char *next_item;

/* Touches no memory, so the test needs none. */
static void follow_items(void *in, void *inout, int *length, MPI_Datatype *type)
{
    EXPECT(inout == next_item && *length > 0 && *type == MPI_BYTE && in != inout);
    next_item = (char *)((uintptr_t)next_item + (uintptr_t)*length);
    *length = 0;
}

static void int_function_gets_a_large_count_in_parts(void)
{
    const MPI_Count length = 2 * (MPI_Count)INT_MAX + 5;
    char in = 0, inout = 0;
    MPI_Op op;
    MPI_Op_create(follow_items, true, &op);
    next_item = &inout;
    MPI_Reduce_local_c(&in, &inout, length, MPI_BYTE, op);
    EXPECT_EQ((uintptr_t)next_item - (uintptr_t)&inout, length);
    next_item = NULL;
    MPI_Op_free(&op);
}

static void commutativity_is_reported(void)
{
    int commutes;
    MPI_Op_commutative(MPI_MAXLOC, &commutes);
    EXPECT_EQ(commutes, 1);
    for (int given = 0; given <= 2; given++) {
        MPI_Op op;
        MPI_Op_create(compose_int, given, &op);
        MPI_Op_commutative(op, &commutes);
        EXPECT_EQ(commutes, given != 0);
        MPI_Op_free(&op);
    }
}

/* Around the ends of the pieces in which long arrays go, and on both sides of 1 MiB. */
static void allreduce_in_pieces(void)
{
    enum { MOST = 262144 + 1 };
    static int terms[MOST], sums[MOST + 1];
    const int lengths[] = {4096 * size, 4096 * size + 1, 3 * 4096 * size - 1, MOST - 1, MOST};
    for (int i = 0; i < MOST; i++)
        terms[i] = i + rank;
    for (size_t n = 0; n < COUNT_OF(lengths); n++) {
        int length = lengths[n] < MOST ? lengths[n] : MOST;
        memset(sums, 0, sizeof sums);
        MPI_Allreduce(terms, sums, length, MPI_INT, MPI_SUM, WORLD);
        for (int i = 0; i < length; i++)
            EXPECT_EQ(sums[i], size * i + size * (size - 1) / 2);
        EXPECT_EQ(sums[length], 0);
    }
}

/* Other libraries leave the input that lies past the result, and programs count on it. */
static void scattering_in_place_keeps_the_rest(void)
{
    for (int each = 1; each <= 4096; each *= 64) {
        int *data = calloc((size_t)size * (size_t)each, sizeof *data);
        for (int i = 0; i < size * each; i++)
            data[i] = 1;
        MPI_Reduce_scatter_block(MPI_IN_PLACE, data, each, MPI_INT, MPI_SUM, WORLD);
        for (int i = 0; i < size * each; i++)
            EXPECT_EQ(data[i], i < each ? size : 1);
        free(data);
    }
}

static const struct test_case cases[] = {
    CASE(scattering_in_place_keeps_the_rest),
    CASE(reduce),
    CASE(allreduce),
    CASE(scan),
    CASE(exscan),
    CASE(reduce_scatter_block),
    CASE(reduce_scatter),
    CASE(sums_have_the_same_bits_everywhere),
    CASE(short_sums_on_overlapping_communicators),
    CASE(minloc_breaks_ties_by_index),
    CASE(predefined_operation_on_derived_types),
    CASE(absolute_addresses),
    CASE(reduce_local),
    CASE(int_function_gets_a_large_count_in_parts),
    CASE(commutativity_is_reported),
    CASE(allreduce_in_pieces),
};

int main(int argc, char **argv)
{
    return RUN_CASES(argc, argv, cases);
}
