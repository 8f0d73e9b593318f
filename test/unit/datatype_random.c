/* Random datatypes against their written-out type maps. DATATYPE_SEEDS sets how many are tried. */
#include "op/combine.h"
#include "op/kernel.h"

#include "typemaps.h"
#include "unit.h"

enum { DEFAULT_SEEDS = 300, LARGEST_SPAN = 1 << 20 };

static uint64_t seed;

/* Check's own assertions write to a pipe each time that they pass. */
#define REQUIRE(condition)                                                       \
    do {                                                                         \
        if (!(condition))                                                        \
            ck_abort_msg("seed %llu: %s", (unsigned long long)seed, #condition); \
    } while (0)

static void for_each_seed(void (*property)(void))
{
    const char *setting = getenv("DATATYPE_SEEDS");
    uint64_t seeds = setting ? strtoull(setting, NULL, 10) : DEFAULT_SEEDS;
    for (seed = 1; seed <= seeds; seed++) {
        random_state = seed * 0x9e3779b97f4a7c15U;
        property();
    }
}

/* A buffer of random bytes, and the address of each byte of its data. */
struct sample {
    struct model model;
    struct buffer buffer;
    char *memory, **bytes;
    size_t span, size;
    bool overlaps;
};

static void list_bytes(struct sample *sample)
{
    const struct model *model = &sample->model;
    size_t next = 0;
    for (size_t copy = 0; copy < sample->buffer.count; copy++) {
        char *origin = address_add(sample->buffer.base, (MPI_Aint)copy * model_extent(model));
        for (const struct entry *e = model->entries; e && e < model->entries + model->count; e++) {
            bool gap = e->type->object.handle == MPI_SHORT_INT;
            for (size_t i = 0; i < e->type->size; i++)
                sample->bytes[next++] = address_add(origin, e->at) + i + (gap && i >= 2 ? 2 : 0);
        }
    }
    REQUIRE(next == sample->size);
}

static void sample_free(struct sample *sample)
{
    model_free(&sample->model);
    free(sample->memory);
    free(sample->bytes);
}

/* Takes over the model. The memory is exactly the span, so that a sanitizer sees any excess. */
static bool sample_make(struct sample *sample, struct model model, size_t count)
{
    *sample = (struct sample){model, .buffer = {NULL, count, type_of(model.handle)}};
    MPI_Aint low, high;
    REQUIRE(buffer_span(&sample->buffer, &low, &high));
    sample->span = (size_t)(high - low);
    sample->size = buffer_bytes(&sample->buffer);
    if (sample->span > LARGEST_SPAN || sample->size > LARGEST_SPAN / 16)
        return false;
    sample->memory = must_calloc(max_size(sample->span, 1), 1);
    sample->bytes = must_calloc(sample->size + 1, sizeof(char *));
    sample->buffer.base = address_add(sample->memory, -low);
    list_bytes(sample);
    for (size_t i = 0; i < sample->size; i++) {
        REQUIRE((size_t)(sample->bytes[i] - sample->memory) < sample->span);
        sample->overlaps |= *sample->bytes[i];
        *sample->bytes[i] = 1;
    }
    for (size_t i = 0; i < sample->size; i++)
        *sample->bytes[i] = (char)pick(1, 255);
    return true;
}

static struct sample random_sample(MPI_Datatype basic, bool writable)
{
    for (;;) {
        struct sample sample;
        struct model model = model_random((int)pick(0, 3), basic);
        size_t count = (size_t)pick_count(model_room(&model));
        if (sample_make(&sample, model, count) && !(writable && sample.overlaps))
            return sample;
        sample_free(&sample);
    }
}

/* The sample must hold `data` in [start, end), and zeros everywhere else. Leaves it all zero. */
static void require_only(struct sample *sample, size_t start, size_t end, char *const *data)
{
    for (size_t i = start; i < end; i++) {
        REQUIRE(*sample->bytes[i] == *data[i]);
        *sample->bytes[i] = 0;
    }
    REQUIRE(!sample->memory[0]);
    REQUIRE(!sample->span || memcmp(sample->memory, sample->memory + 1, sample->span - 1) == 0);
}

static void check_description(void)
{
    struct model model = model_random((int)pick(1, 4), MPI_DATATYPE_NULL);
    const struct datatype *type = type_of(model.handle), *basic = NULL;
    MPI_Aint low = 0, high = 0;
    size_t size = 0, elements = 0, bytes;
    for (size_t i = 0; i < model.count; i++) {
        struct entry entry = model.entries[i];
        low = i == 0 || entry.at < low ? entry.at : low;
        if (i == 0 || entry.at + entry.type->true_ub > high)
            high = entry.at + entry.type->true_ub;
        basic = i == 0 || basic == entry.type ? entry.type : NULL;
        if (entry.type->size > 1)
            REQUIRE(datatype_elements_in(type, size + 1) == MPI_UNDEFINED);
        size += entry.type->size;
        elements += entry.type->elements;
        REQUIRE(datatype_elements_in(type, size) == (MPI_Count)elements);
        REQUIRE(datatype_bytes_in(type, type->elements + elements, &bytes));
        REQUIRE(bytes == type->size + size);
    }
    REQUIRE(type->size == size && type->elements == elements && type->basic == basic);
    REQUIRE(type->lb == model.lb && type->extent == model_extent(&model));
    REQUIRE(type->true_lb == low && type->true_ub == high);
    model_free(&model);
}

/* All of it half the time. */
static size_t pick_up_to(size_t size)
{
    return pick(0, 1) ? size : (size_t)pick(0, (MPI_Count)size);
}

static void check_packing(void)
{
    struct sample sample = random_sample(MPI_DATATYPE_NULL, true), flat;
    REQUIRE(sample_make(&flat, model_random(0, MPI_CHAR), sample.size));
    for (int round = 0; round < 4; round++) {
        size_t end = pick_up_to(sample.size), start = end - pick_up_to(end);
        for (size_t i = 0; i < sample.size; i++)
            *sample.bytes[i] = (char)pick(1, 255);
        memset(flat.memory, 0, flat.span);
        buffer_pack(&sample.buffer, start, flat.memory + start, end - start);
        require_only(&flat, start, end, sample.bytes);

        for (size_t i = 0; i < flat.size; i++)
            flat.memory[i] = (char)pick(1, 255);
        memset(sample.memory, 0, sample.span);
        buffer_unpack(&sample.buffer, start, flat.memory + start, end - start);
        require_only(&sample, start, end, flat.bytes);
    }
    sample_free(&sample);
    sample_free(&flat);
}

static void require_copy(struct sample *to, const struct sample *from, size_t bytes)
{
    memset(to->memory, 0, to->span);
    buffer_copy(&to->buffer, &from->buffer, bytes);
    require_only(to, 0, bytes, from->bytes);
}

/* Any two layouts, the same one twice, and two whose counts make their sizes equal. */
static void check_copy(void)
{
    MPI_Datatype basic = pick(0, 1) ? pick_basic() : MPI_DATATYPE_NULL;
    uint64_t state = random_state;
    struct sample twin = random_sample(basic, true);
    random_state = state;
    struct sample to = random_sample(basic, true), from = random_sample(basic, false);
    require_copy(&to, &twin, to.size);
    require_copy(&to, &from, pick_up_to(min_size(to.size, from.size)));

    size_t common = min_size(to.size, from.size);
    while (common && (common % to.buffer.type->size || common % from.buffer.type->size))
        common--;
    if (common) {
        to.buffer.count = common / to.buffer.type->size;
        from.buffer.count = common / from.buffer.type->size;
        require_copy(&to, &from, common);
    }
    sample_free(&twin);
    sample_free(&to);
    sample_free(&from);
}

struct follower {
    const struct sample *a, *b;
    size_t position;
};

static void follow(void *context, const struct run *run)
{
    struct follower *f = context;
    REQUIRE(run->count > 0 && run->block > 0);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)run->count; i++) {
        for (size_t byte = 0; byte < run->block; byte++, f->position++) {
            REQUIRE(f->position < min_size(f->a->size, f->b->size));
            REQUIRE(f->a->bytes[f->position] == run->a + i * run->a_stride + byte);
            REQUIRE(f->b->bytes[f->position] == run->b + i * run->b_stride + byte);
        }
    }
}

static void check_walks(void)
{
    MPI_Datatype basic = pick_basic();
    struct sample a = random_sample(basic, false), other = random_sample(basic, false);
    struct sample *b = pick(0, 3) ? &other : &a;
    size_t bytes = pick_up_to(min_size(a.size, b->size));
    struct follower follower = {&a, b, 0};
    buffer_walk(&a.buffer, &b->buffer, bytes, follow, &follower);
    REQUIRE(follower.position == bytes);
    sample_free(&a);
    sample_free(&other);
}

/* Under MPI_BXOR, whose order cannot matter, elements of the destination may overlap. */
static void check_combination(void)
{
    static const MPI_Datatype basics[] = {MPI_CHAR, MPI_SHORT, MPI_INT, MPI_LONG, MPI_SHORT_INT};
    MPI_Datatype basic = basics[pick(0, COUNT_OF(basics) - 1)];
    MPI_Op op = basic == MPI_SHORT_INT ? MPI_MAXLOC : pick(0, 1) ? MPI_SUM : MPI_BXOR;
    uint64_t state = random_state;
    struct sample to = random_sample(basic, op != MPI_BXOR);
    random_state = pick(0, 2) ? random_state : state;
    struct sample from = random_sample(basic, false);
    size_t unit = type_of(basic)->size;
    size_t bytes = pick_up_to(min_size(to.size, from.size) / unit) * unit;

    char *expected = must_calloc(to.span + 1, 1);
    memcpy(expected, to.memory, to.span);
    for (size_t i = 0; i < bytes; i += unit)
        op_kernel_for(op, basic)(expected + (to.bytes[i] - to.memory), 0, from.bytes[i], 0, 1);
    op_combine(op, &to.buffer, &from.buffer, bytes);
    REQUIRE(memcmp(expected, to.memory, to.span) == 0);
    free(expected);
    sample_free(&to);
    sample_free(&from);
}

START_TEST(sizes_bounds_and_elements_match)
{
    for_each_seed(check_description);
}
END_TEST

START_TEST(any_range_packs_and_unpacks)
{
    for_each_seed(check_packing);
}
END_TEST

START_TEST(copies_move_the_data_and_nothing_else)
{
    for_each_seed(check_copy);
}
END_TEST

START_TEST(walks_visit_every_byte_in_order)
{
    for_each_seed(check_walks);
}
END_TEST

START_TEST(operations_reach_each_element_once)
{
    for_each_seed(check_combination);
}
END_TEST

UNIT_SUITE("random datatypes", sizes_bounds_and_elements_match, any_range_packs_and_unpacks,
           copies_move_the_data_and_nothing_else, walks_visit_every_byte_in_order,
           operations_reach_each_element_once)
