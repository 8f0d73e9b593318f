/* Seeded random values and datatypes, each datatype with a plain list of the places it covers. */
#ifndef TEST_MPI_RMA_SHAPE_H
#define TEST_MPI_RMA_SHAPE_H

#include "flavors.h"
#include "rma_element.h"

/* SplitMix64. Any seed is a good state. */
static inline uint64_t draw(uint64_t *state)
{
    uint64_t bits = *state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline int draw_below(uint64_t *state, int limit)
{
    return (int)(draw(state) % (uint64_t)limit);
}

static inline wide draw_value(uint64_t *state, const struct element *e, const struct part *part)
{
    int small = draw_below(state, 6) - 3;
    if (part->format == BOOLEAN)
        return small < 0;
    /* Few values, so that pairs tie. No zero, so that no product is a negative zero. */
    if (part_is_floating(part) || element_allows(e, LOCATING))
        return small < 0 ? small : small + 1;
    if (draw_below(state, 4) == 0)
        return small / 2;
    uwide high = draw(state);
    return (wide)(high << 64 | draw(state));
}

/* Fills an array with random elements, and its padding with a random byte. */
static inline void draw_elements(uint64_t *state, const struct element *e, char *array,
                                 size_t count)
{
    memset(array, draw_below(state, 256), count * e->extent);
    for (size_t i = 0; i < count; i++)
        for (const struct part *part = e->parts; part < e->parts + 2 && part->width; part++)
            part_store(part, array + i * e->extent, draw_value(state, e, part));
}

/*
 * `count` items of `type`, which cover `length` distinct elements of an array. Places are counted
 * in elements. The places of one item never spread wider than its extent, so items never overlap.
 */
struct shape {
    MPI_Datatype type;
    int count;
    int length;
    int extent;
    int *places; /* in the order of the type map */
    int start;   /* the place to give as the buffer's address */
};

static inline void shape_free(struct shape *shape, const struct element *e)
{
    if (shape->type != e->type)
        MPI_Type_free(&shape->type);
    free(shape->places);
}

static inline void shape_bounds(const int *places, int length, int *low, int *high)
{
    *low = *high = places[0];
    for (int i = 1; i < length; i++) {
        *low = places[i] < *low ? places[i] : *low;
        *high = places[i] > *high ? places[i] : *high;
    }
}

/* The places of `copies` copies of `inner`, each moved by its offset. The type is left to set. */
static inline struct shape shape_repeat(const struct shape *inner, const int *offsets, int copies)
{
    struct shape shape = {.length = copies * inner->length};
    int low, high;
    shape.places = zeroed((size_t)shape.length, sizeof(int));
    for (int i = 0; i < shape.length; i++)
        shape.places[i] = offsets[i / inner->length] + inner->places[i % inner->length];
    shape_bounds(offsets, copies, &low, &high);
    shape.extent = high - low + inner->extent;
    return shape;
}

static inline int draw_divisor(uint64_t *state, int number)
{
    int divisor = 1 + draw_below(state, number);
    while (number % divisor != 0)
        divisor--;
    return draw_below(state, 2) ? divisor : number / divisor;
}

/* What a constructor works on. It fills `offsets` with the place of each copy of `inner`. */
struct recipe {
    uint64_t *state;
    MPI_Aint unit; /* the bytes of one element */
    const struct shape *inner;
    int copies;
    int *offsets;
    int extent; /* set by a constructor that chooses its own */
};

static inline MPI_Datatype build_contiguous(struct recipe *r)
{
    MPI_Datatype type;
    for (int i = 0; i < r->copies; i++)
        r->offsets[i] = i * r->inner->extent;
    MPI_Type_contiguous(r->copies, r->inner->type, &type);
    return type;
}

static inline MPI_Datatype build_vector(struct recipe *r)
{
    MPI_Datatype type;
    int block = draw_divisor(r->state, r->copies), extent = r->inner->extent;
    int gap = draw_below(r->state, 3), sign = draw_below(r->state, 4) ? 1 : -1;
    bool in_bytes = draw_below(r->state, 2);
    int stride = sign * (block * extent + (in_bytes ? gap : gap * extent));
    for (int i = 0; i < r->copies; i++)
        r->offsets[i] = i / block * stride + i % block * extent;
    if (in_bytes)
        MPI_Type_create_hvector(r->copies / block, block, stride * r->unit, r->inner->type, &type);
    else
        MPI_Type_vector(r->copies / block, block, stride / extent, r->inner->type, &type);
    return type;
}

/* Blocks in any order, before and after the address, by one of the four indexed constructors. */
static inline MPI_Datatype build_indexed(struct recipe *r)
{
    MPI_Datatype type, old = r->inner->type;
    int variant = draw_below(r->state, 4), blocks = 0, low = 0, high = 0;
    int uniform = variant < 2 ? draw_divisor(r->state, r->copies) : 0;
    int *lengths = zeroed((size_t)r->copies, sizeof(int));
    int *starts = zeroed((size_t)r->copies, sizeof(int));
    MPI_Aint *bytes = zeroed((size_t)r->copies, sizeof(MPI_Aint));
    for (int done = 0; done < r->copies; blocks++) {
        int left = r->copies - done;
        int length = uniform ? uniform : 1 + draw_below(r->state, left < 5 ? left : 5);
        int room = length + draw_below(r->state, 2);
        starts[blocks] = draw_below(r->state, 4) ? (high += room) - length : (low -= room);
        lengths[blocks] = length;
        bytes[blocks] = starts[blocks] * r->unit * r->inner->extent;
        for (int i = 0; i < length; i++)
            r->offsets[done++] = (starts[blocks] + i) * r->inner->extent;
    }
    if (variant == 0)
        MPI_Type_create_indexed_block(blocks, uniform, starts, old, &type);
    else if (variant == 1)
        MPI_Type_create_hindexed_block(blocks, uniform, bytes, old, &type);
    else if (variant == 2)
        MPI_Type_indexed(blocks, lengths, starts, old, &type);
    else
        MPI_Type_create_hindexed(blocks, lengths, bytes, old, &type);
    free(lengths);
    free(starts);
    free(bytes);
    return type;
}

static inline MPI_Datatype build_subarray(struct recipe *r)
{
    MPI_Datatype type;
    bool fortran = draw_below(r->state, 2);
    int slow = fortran, fast = !fortran, sizes[2], parts[2], starts[2];
    parts[0] = draw_divisor(r->state, r->copies);
    parts[1] = r->copies / parts[0];
    for (int i = 0; i < 2; i++) {
        starts[i] = draw_below(r->state, 2);
        sizes[i] = starts[i] + parts[i] + draw_below(r->state, 2);
    }
    for (int i = 0; i < r->copies; i++) {
        int row = starts[slow] + i / parts[fast], column = starts[fast] + i % parts[fast];
        r->offsets[i] = (row * sizes[fast] + column) * r->inner->extent;
    }
    r->extent = sizes[0] * sizes[1] * r->inner->extent;
    MPI_Type_create_subarray(2, sizes, parts, starts, fortran ? MPI_ORDER_FORTRAN : MPI_ORDER_C,
                             r->inner->type, &type);
    return type;
}

static inline struct shape shape_item(uint64_t *state, const struct element *e, int length,
                                      int depth);

/* A struct of two shapes, the second above the first, resized to hold both and a gap. */
static inline struct shape shape_struct(uint64_t *state, const struct element *e, int length,
                                        int depth)
{
    struct shape a = shape_item(state, e, 1 + draw_below(state, length - 1), depth);
    struct shape b = shape_item(state, e, length - a.length, depth);
    struct shape shape = {.length = length, .places = zeroed((size_t)length, sizeof(int))};
    int a_low, a_high, b_low, b_high;
    shape_bounds(a.places, a.length, &a_low, &a_high);
    shape_bounds(b.places, b.length, &b_low, &b_high);
    int shift = a_high + 1 + draw_below(state, 2) - b_low;
    for (int i = 0; i < length; i++)
        shape.places[i] = i < a.length ? a.places[i] : b.places[i - a.length] + shift;
    shape.extent = b_high + shift - a_low + 1 + draw_below(state, 2);

    MPI_Aint unit = (MPI_Aint)e->extent;
    MPI_Datatype both;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, shift * unit},
                           (MPI_Datatype[]){a.type, b.type}, &both);
    MPI_Type_create_resized(both, a_low * unit, shape.extent * unit, &shape.type);
    MPI_Type_free(&both);
    shape_free(&a, e);
    shape_free(&b, e);
    return shape;
}

/* One item of `length` elements, whose constructors nest at most `depth` deep above the runs. */
static inline struct shape shape_item(uint64_t *state, const struct element *e, int length,
                                      int depth)
{
    static MPI_Datatype (*const builders[])(struct recipe *) = {
        build_contiguous, build_vector, build_vector, build_indexed, build_indexed, build_subarray};
    if (depth <= 0 && length == 1)
        return (struct shape){e->type, 1, 1, 1, zeroed(1, sizeof(int)), 0};
    if (depth > 0 && length > 1 && draw_below(state, 6) == 0)
        return shape_struct(state, e, length, depth - 1);

    int copies = depth > 1 ? draw_divisor(state, length) : length;
    struct shape inner = shape_item(state, e, length / copies, depth - 1);
    struct recipe recipe = {
        state, (MPI_Aint)e->extent, &inner, copies, zeroed((size_t)copies, sizeof(int)), 0};
    MPI_Datatype type = builders[depth > 0 ? draw_below(state, COUNT_OF(builders)) : 0](&recipe);
    struct shape shape = shape_repeat(&inner, recipe.offsets, copies);
    shape.type = type;
    shape.extent = recipe.extent ? recipe.extent : shape.extent;
    free(recipe.offsets);
    shape_free(&inner, e);
    return shape;
}

/* A committed shape of `length` elements within an array of `room`, nested at most `depth` deep. */
static inline struct shape shape_draw(uint64_t *state, const struct element *e, int length,
                                      int room, int depth)
{
    int count = depth > 0 ? draw_divisor(state, length) : length, low, high;
    struct shape item = shape_item(state, e, length / count, depth);
    int *offsets = zeroed((size_t)count, sizeof(int));
    for (int i = 0; i < count; i++)
        offsets[i] = i * item.extent;
    struct shape shape = shape_repeat(&item, offsets, count);
    shape.type = item.type;
    shape.count = count;
    free(offsets);
    free(item.places);

    shape_bounds(shape.places, length, &low, &high);
    shape.start = low < 0 ? -low : 0;
    if (shape.start + high >= room || shape.start >= room) {
        EXPECT(depth > 0);
        shape_free(&shape, e);
        return shape_draw(state, e, length, room, depth - 1);
    }
    shape.start += draw_below(state, room - shape.start - (high > 0 ? high : 0));
    for (int i = 0; i < length; i++)
        shape.places[i] += shape.start;
    if (shape.type != e->type)
        MPI_Type_commit(&shape.type);
    return shape;
}

#endif
