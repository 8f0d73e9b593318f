/* Random datatypes, each beside its type map, which is written out as the standard defines it. */
#ifndef TEST_UNIT_TYPEMAPS_H
#define TEST_UNIT_TYPEMAPS_H

#include <check.h>
#include <stdlib.h>

#include "datatype/construct.h"

enum { MOST_ENTRIES = 3000, MOST_BLOCKS = 80, MOST_DIMENSIONS = 3 };

/* One predefined type, where a pair counts as one. */
struct entry {
    MPI_Aint at;
    const struct datatype *type;
};

struct model {
    MPI_Datatype handle;
    MPI_Aint lb, ub;
    bool bounded;
    size_t count;
    struct entry *entries;
};

static inline const struct datatype *type_of(MPI_Datatype handle)
{
    const struct datatype *type = datatype_of(handle);
    if (!type)
        abort();
    return type;
}

static uint64_t random_state;

/* Both ends are included. */
static inline MPI_Count pick(MPI_Count low, MPI_Count high)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return low + (MPI_Count)((random_state >> 24) % (uint64_t)(high - low + 1));
}

/* Mostly small, and never more than `most`. */
static inline MPI_Count pick_count(MPI_Count most)
{
    MPI_Count count = pick(0, 15) == 0 ? 0 : pick(0, 2) == 0 ? pick(1, MOST_BLOCKS) : pick(1, 4);
    return count < most ? count : most;
}

static inline MPI_Aint model_extent(const struct model *model)
{
    return model->ub - model->lb;
}

static inline void model_free(struct model *model)
{
    ck_assert_int_eq(datatype_free_handle(type_of(model->handle)), MPI_SUCCESS);
    free(model->entries);
}

/* Appends copies of `old`, one extent apart. */
static inline void model_place(struct model *model, const struct model *old, MPI_Count copies,
                               MPI_Aint at)
{
    for (; copies > 0 && (old->count || old->bounded); copies--, at += model_extent(old)) {
        bool fresh = old->bounded ? !model->bounded : !model->bounded && !model->count;
        bool counts = old->bounded || !model->bounded;
        if (fresh || (counts && at + old->lb < model->lb))
            model->lb = at + old->lb;
        if (fresh || (counts && at + old->ub > model->ub))
            model->ub = at + old->ub;
        model->bounded |= old->bounded;
        model->entries =
            must_realloc(model->entries, model->count + old->count + 1, sizeof(struct entry));
        for (size_t i = 0; i < old->count; i++)
            model->entries[model->count++] =
                (struct entry){at + old->entries[i].at, old->entries[i].type};
    }
}

static inline void model_bound(struct model *model, MPI_Aint lb, MPI_Aint extent)
{
    model->lb = lb;
    model->ub = lb + extent;
    model->bounded = true;
}

#define NUMBERS(values, length) ((struct argument){#values, ARGUMENT_COUNT, values, length})
#define NUMBER(value) NUMBERS(&(value), 1)
#define MODEL_CREATE(model, combiner, types, type_count, ...)                                    \
    ck_assert_int_eq(datatype_create(combiner, (struct argument[RECIPE_ARGUMENTS]){__VA_ARGS__}, \
                                     types, type_count, &(model)->handle),                       \
                     MPI_SUCCESS)

/* How many copies of `old` a new type may have. */
static inline MPI_Count model_room(const struct model *old)
{
    return (MPI_Count)max_size(1, MOST_ENTRIES / max_size(old->count, 1));
}

static inline void model_vector(struct model *model, const struct model *old)
{
    MPI_Count count = pick_count(model_room(old));
    MPI_Count length = pick_count(model_room(old) / (count ? count : 1));
    bool in_bytes = pick(0, 1);
    MPI_Count unit = in_bytes ? 1 : model_extent(old);
    MPI_Count stride = (length + pick(-1, 3)) * (pick(0, 3) ? 1 : -1);
    stride = in_bytes ? stride * model_extent(old) + pick(0, 3) : stride;
    for (MPI_Count i = 0; i < count; i++)
        model_place(model, old, length, i * stride * unit);
    MODEL_CREATE(model, in_bytes ? MPI_COMBINER_HVECTOR : MPI_COMBINER_VECTOR, &old->handle, 1,
                 NUMBER(count), NUMBER(length), NUMBER(stride));
}

/* Its gaps are random, or constant, or constant within groups. */
static inline void model_indexed(struct model *model, const struct model *old)
{
    static const int combiners[2][2] = {{MPI_COMBINER_INDEXED, MPI_COMBINER_INDEXED_BLOCK},
                                        {MPI_COMBINER_HINDEXED, MPI_COMBINER_HINDEXED_BLOCK}};
    MPI_Count count = pick_count(model_room(old)), lengths[MOST_BLOCKS], at[MOST_BLOCKS];
    MPI_Count longest = model_room(old) / (count ? count : 1), length = pick_count(longest);
    MPI_Count group = pick(0, 6), gap = pick(0, 2), next = pick(-5, 5);
    bool in_bytes = pick(0, 1), uniform = pick(0, 1), backward = pick(0, 3) == 0;
    for (MPI_Count i = 0; i < count; i++) {
        lengths[i] = uniform ? length : pick(0, length);
        next += group && i % group ? gap : pick(0, 3);
        at[i] = backward ? -next - lengths[i] : next;
        next += lengths[i];
        model_place(model, old, lengths[i], at[i] * model_extent(old));
        at[i] *= in_bytes ? model_extent(old) : 1;
    }
    MODEL_CREATE(model, combiners[in_bytes][uniform], &old->handle, 1, NUMBER(count),
                 uniform ? NUMBER(length) : NUMBERS(lengths, count), NUMBERS(at, count));
}

/* A subarray or a distributed array: each is the elements whose indices pass a test. */
static inline void model_array(struct model *model, const struct model *old)
{
    MPI_Count sizes[MOST_DIMENSIONS], subsizes[MOST_DIMENSIONS], starts[MOST_DIMENSIONS];
    MPI_Count hows[MOST_DIMENSIONS], dargs[MOST_DIMENSIONS], grid[MOST_DIMENSIONS];
    MPI_Count blocks[MOST_DIMENSIONS], mine[MOST_DIMENSIONS];
    MPI_Count ndims = pick(1, MOST_DIMENSIONS), total = 1, processes = 1, rank = 0;
    MPI_Count order = pick(0, 1) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
    bool distributed = pick(0, 1);
    for (int d = 0; d < ndims; d++) {
        total *= sizes[d] = total * 12 <= model_room(old) ? pick(1, 12) : 1;
        subsizes[d] = pick(1, sizes[d]);
        starts[d] = pick(0, sizes[d] - subsizes[d]);
        hows[d] = pick(MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC);
        processes *= grid[d] = hows[d] == MPI_DISTRIBUTE_NONE ? 1 : pick(1, 3);
        mine[d] = pick(0, grid[d] - 1);
        rank = rank * grid[d] + mine[d];
        MPI_Count more = pick(0, 2);
        blocks[d] = more + (hows[d] == MPI_DISTRIBUTE_CYCLIC ? 1 : (sizes[d] - 1) / grid[d] + 1);
        dargs[d] = more ? blocks[d] : MPI_DISTRIBUTE_DFLT_DARG;
    }
    for (MPI_Count element = 0; element < total; element++) {
        bool inside = true;
        for (MPI_Count level = 0, rest = element; level < ndims; level++) {
            MPI_Count d = order == MPI_ORDER_C ? ndims - 1 - level : level, i = rest % sizes[d];
            inside &= distributed ? i / blocks[d] % grid[d] == mine[d]
                                  : i >= starts[d] && i < starts[d] + subsizes[d];
            rest /= sizes[d];
        }
        model_place(model, old, inside, element * model_extent(old));
    }
    model_bound(model, 0, total * model_extent(old));
    if (distributed)
        MODEL_CREATE(model, MPI_COMBINER_DARRAY, &old->handle, 1, NUMBER(processes), NUMBER(rank),
                     NUMBER(ndims), NUMBERS(sizes, ndims), NUMBERS(hows, ndims),
                     NUMBERS(dargs, ndims), NUMBERS(grid, ndims), NUMBER(order));
    else
        MODEL_CREATE(model, MPI_COMBINER_SUBARRAY, &old->handle, 1, NUMBER(ndims),
                     NUMBERS(sizes, ndims), NUMBERS(subsizes, ndims), NUMBERS(starts, ndims),
                     NUMBER(order));
}

static inline void model_resized(struct model *model, const struct model *old)
{
    MPI_Count lb = old->lb - pick(0, 9);
    MPI_Count extent = (model_extent(old) + pick(-2, 9)) * (pick(0, 4) ? 1 : -1);
    model_place(model, old, 1, 0);
    model_bound(model, lb, extent);
    MODEL_CREATE(model, MPI_COMBINER_RESIZED, &old->handle, 1, NUMBER(lb), NUMBER(extent));
}

static inline void model_contiguous(struct model *model, const struct model *old)
{
    MPI_Count count = pick_count(model_room(old));
    model_place(model, old, count, 0);
    MODEL_CREATE(model, MPI_COMBINER_CONTIGUOUS, &old->handle, 1, NUMBER(count));
}

static inline struct model model_random(int depth, MPI_Datatype basic);

static inline void model_struct(struct model *model, int depth, MPI_Datatype basic)
{
    enum { MOST_MEMBERS = 4 };
    struct model members[MOST_MEMBERS];
    MPI_Datatype types[MOST_MEMBERS];
    MPI_Count count = pick(0, MOST_MEMBERS), lengths[MOST_MEMBERS], at[MOST_MEMBERS];
    for (MPI_Count i = 0, next = pick(-8, 8); i < count; i++) {
        members[i] = model_random((int)pick(0, depth - 1), basic);
        types[i] = members[i].handle;
        lengths[i] = pick(0, model_room(&members[i]) > 16 ? 3 : 1);
        at[i] = next - members[i].lb;
        next += lengths[i] * labs(model_extent(&members[i])) + pick(0, 1) * pick(1, 8);
        model_place(model, &members[i], lengths[i], at[i]);
    }
    MODEL_CREATE(model, MPI_COMBINER_STRUCT, types, count, NUMBER(count), NUMBERS(lengths, count),
                 NUMBERS(at, count));
    for (MPI_Count i = 0; i < count; i++)
        model_free(&members[i]);
}

static inline MPI_Datatype pick_basic(void)
{
    static const MPI_Datatype basics[] = {
        MPI_CHAR,        MPI_SHORT,      MPI_INT,       MPI_DOUBLE, MPI_DOUBLE,
        MPI_LONG_DOUBLE, MPI_DOUBLE_INT, MPI_SHORT_INT, MPI_2INT,   MPI_LONG_DOUBLE_INT};
    return basics[pick(0, COUNT_OF(basics) - 1)];
}

/* A type of `depth` constructors over `basic`, or over any types if that is MPI_DATATYPE_NULL. */
static inline struct model model_random(int depth, MPI_Datatype basic)
{
    static void (*const constructors[])(struct model *, const struct model *) = {
        model_contiguous, model_vector, model_vector, model_indexed,
        model_indexed,    model_array,  model_resized};
    struct model model = {0};
    if (depth == 0) {
        model.handle = basic == MPI_DATATYPE_NULL ? pick_basic() : basic;
        model.entries = must_calloc(model.count = 1, sizeof(struct entry));
        model.entries[0].type = type_of(model.handle);
        model.ub = model.entries[0].type->extent;
    } else if (pick(0, 4) == 0) {
        model_struct(&model, depth, basic);
    } else {
        struct model old = model_random(depth - 1, basic);
        constructors[pick(0, COUNT_OF(constructors) - 1)](&model, &old);
        model_free(&old);
    }
    for (size_t i = 0; i < model.count && !model.bounded; i++)
        model.ub = model.lb + (MPI_Aint)round_up((size_t)model_extent(&model),
                                                 model.entries[i].type->alignment);
    return model;
}

#endif
