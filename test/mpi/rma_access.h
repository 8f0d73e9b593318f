/*
 * One random RMA call to an array in a window, and its effect on a copy of that array.
 *
 * Ranks that draw from the same state get the same access. So the origin issues it, and the target
 * applies it to its reference copy without being told.
 */
#ifndef TEST_MPI_RMA_ACCESS_H
#define TEST_MPI_RMA_ACCESS_H

#include "rma_call.h"
#include "rma_shape.h"

/* An array in a window whose unit is a byte. */
struct array {
    const struct element *element;
    int target;
    size_t offset; /* in bytes, and not always aligned */
    int length;
};

/* A buffer at the origin, which is also not always aligned. */
struct buffer {
    struct shape shape;
    char *memory;
    char *data;
};

struct access {
    enum call_kind kind;
    bool large;
    MPI_Op op;
    struct array array;
    int room; /* the length of each buffer */
    struct shape target;
    struct buffer origin;
    struct buffer result;
    char *expected; /* what `result` is to hold */
    char compare[WIDEST_ELEMENT];
    bool compare_matches;
};

static inline const struct element *draw_element(uint64_t *state)
{
    return &elements[draw_below(state, COUNT_OF(elements))];
}

/* An operation for that element. Only a call that fetches may have MPI_NO_OP. */
static inline MPI_Op draw_op(uint64_t *state, const struct element *e, bool fetches)
{
    for (;;) {
        const struct named_op *op = &named_ops[draw_below(state, COUNT_OF(named_ops))];
        if (element_allows(e, op->family) && (fetches || op->op != MPI_NO_OP))
            return op->op;
    }
}

/* Half of all shapes are a plain array, since those take the fast path. */
static inline int draw_depth(uint64_t *state, enum call_kind kind)
{
    return call_is(kind, SINGLE) || draw_below(state, 2) ? 0 : 1 + draw_below(state, 4);
}

static inline struct buffer buffer_draw(uint64_t *state, const struct access *a)
{
    const struct element *e = a->array.element;
    struct buffer b = {.memory = zeroed((size_t)a->room + 1, e->extent)};
    b.shape = shape_draw(state, e, a->target.length, a->room, draw_depth(state, a->kind));
    b.data = b.memory + (draw_below(state, 4) ? 0 : draw_below(state, (int)e->extent));
    draw_elements(state, e, b.data, (size_t)a->room);
    return b;
}

/* `op` is ignored by the calls that take none. */
static inline struct access access_draw(uint64_t *state, enum call_kind kind, MPI_Op op,
                                        struct array array)
{
    struct access a = {.kind = kind, .op = op, .array = array};
    if (!call_is(kind, TAKES_OP))
        a.op = call_is(kind, SENDS) ? MPI_REPLACE : MPI_NO_OP;
    int limit = 1 + draw_below(state, array.length);
    int length = call_is(kind, SINGLE) || !draw_below(state, 6) ? 1 : 1 + draw_below(state, limit);
    a.large = draw_below(state, 2);
    a.compare_matches = draw_below(state, 2);
    a.room = 4 * length;
    a.target = shape_draw(state, array.element, length, array.length, draw_depth(state, kind));
    a.origin = buffer_draw(state, &a);
    a.result = buffer_draw(state, &a);
    a.expected = zeroed((size_t)a.room, array.element->extent);
    memcpy(a.expected, a.result.data, (size_t)a.room * array.element->extent);
    return a;
}

/* Applies the access to `reference`, a copy of the array. Comes before access_issue. */
static inline void access_model(struct access *a, char *reference)
{
    const struct element *e = a->array.element;
    for (int i = 0; i < a->target.length; i++) {
        char *target = reference + (size_t)a->target.places[i] * e->extent;
        if (call_is(a->kind, FETCHES))
            element_copy(e, a->expected + (size_t)a->result.shape.places[i] * e->extent, target);
        if (a->kind == CALL_COMPARE_AND_SWAP) {
            element_store(e, a->compare, part_load(e->parts, target) ^ !a->compare_matches);
            if (!a->compare_matches)
                continue;
        }
        element_apply(e, a->op, target,
                      a->origin.data + (size_t)a->origin.shape.places[i] * e->extent);
    }
}

static inline void access_issue(const struct access *a, const struct window *w)
{
    size_t extent = a->array.element->extent;
    struct call c =
        call_to(w, a->kind, a->array.target, a->array.offset + (size_t)a->target.start * extent,
                a->target.count, a->target.type);
    c.large = a->large;
    c.op = a->op;
    c.compare = a->compare;
    c.origin = a->origin.data + (size_t)a->origin.shape.start * extent;
    c.origin_count = a->origin.shape.count;
    c.origin_type = a->origin.shape.type;
    c.result = a->result.data + (size_t)a->result.shape.start * extent;
    c.result_count = a->result.shape.count;
    c.result_type = a->result.shape.type;
    call_run(c);
}

/* Checks what a completed access fetched, and that it left the rest of that buffer alone. */
static inline void access_check(const struct access *a)
{
    expect_elements(call_kinds[a->kind].name, a->array.element, a->result.data, a->expected,
                    (size_t)a->room);
}

static inline void access_free(struct access *a)
{
    shape_free(&a->target, a->array.element);
    shape_free(&a->origin.shape, a->array.element);
    shape_free(&a->result.shape, a->array.element);
    free(a->origin.memory);
    free(a->result.memory);
    free(a->expected);
}

#endif
