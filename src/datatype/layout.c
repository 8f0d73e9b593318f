/* Builds layouts: merges adjacent blocks, and finds the loops in regular lists. */
#include "datatype/layout.h"

#include <stdlib.h>

#include "base/diag.h"

enum {
    SPLICED_BLOCKS = 16, /* a list takes in the blocks of a child that has no more */
    SHORTEST_LOOP = 4,   /* that is worth finding inside a list */
    UNITS_MIN_BLOCKS = 32,
    UNITS_PER_BLOCK = 10, /* this many moves cost about as much as one block of unknown size */
};

struct layout *layout_hold(struct layout *layout)
{
    if (layout)
        layout->references++;
    return layout;
}

void layout_release(struct layout *layout)
{
    if (!layout || --layout->references > 0)
        return;
    for (size_t i = 0; layout->children && i < layout->count; i++)
        layout_release(layout->children[i]);
    layout_release(layout->child);
    layout_release(layout->units);
    free(layout->children);
    free(layout->offsets);
    free(layout->starts);
    free(layout);
}

size_t layout_search(const struct layout *layout, size_t position)
{
    size_t low = 0;
    for (size_t span = layout->count + 1; span > 1; span -= span / 2)
        low += (size_t)layout->starts[low + span / 2] <= position ? span / 2 : 0;
    return low;
}

static struct layout *layout_new(struct layout value)
{
    struct layout *layout = must_realloc(NULL, 1, sizeof *layout);
    *layout = value;
    layout->references = 1;
    layout_hold(layout->child);
    return layout;
}

void piece_repeat(struct piece *piece, size_t count, ptrdiff_t stride)
{
    struct layout *item = piece->layout;
    if (count == 1)
        return;
    if (count == 0 || piece->size == 0)
        *piece = (struct piece){0};
    else if (item || stride != (ptrdiff_t)piece->size)
        piece->layout = layout_new(layout_loop(item, piece->size, count, stride));
    piece->size *= count;
    layout_release(item);
}

static bool make_room(struct piece_list *list)
{
    if (list->count < list->capacity)
        return true;
    size_t capacity = max_size(16, 2 * list->capacity);
    struct piece *pieces = realloc(list->pieces, capacity * sizeof *pieces);
    if (!pieces)
        return false;
    list->pieces = pieces;
    list->capacity = capacity;
    return true;
}

void piece_list_add(struct piece_list *list, struct piece piece)
{
    if (piece.size == 0)
        return;
    if (list->count > 0 && !piece.layout) {
        struct piece *last = &list->pieces[list->count - 1];
        if (!last->layout && last->offset + (ptrdiff_t)last->size == piece.offset) {
            last->size += piece.size;
            return;
        }
    }
    if (!list->failed && make_room(list)) {
        list->pieces[list->count++] = piece;
    } else {
        list->failed = true;
        layout_release(piece.layout);
    }
}

static void truncate_list(struct piece_list *list, size_t count)
{
    while (list->count > count)
        layout_release(list->pieces[--list->count].layout);
}

static void free_list(struct piece_list *list)
{
    truncate_list(list, 0);
    free(list->pieces);
}

/* Whether the pieces differ in their offsets alone. */
static bool is_uniform(const struct piece_list *list)
{
    const struct piece *pieces = list->pieces;
    for (size_t i = 1; i < list->count; i++)
        if (pieces[i].size != pieces[0].size || pieces[i].layout != pieces[0].layout)
            return false;
    return true;
}

static bool has_children(const struct piece_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->pieces[i].layout)
            return true;
    return false;
}

static void add_spliced(struct piece_list *list, struct piece piece)
{
    const struct layout *layout = piece.layout;
    if (!layout || layout->blocks > SPLICED_BLOCKS) {
        layout_hold(piece.layout);
        piece_list_add(list, piece);
        return;
    }
    for (size_t i = 0; i < layout->count; i++)
        add_spliced(list, (struct piece){piece.offset + layout_offset(layout, i),
                                         layout_item_size(layout, i), layout_child(layout, i)});
}

static void splice_small_children(struct piece_list *list)
{
    struct piece_list flat = {.failed = list->failed};
    for (size_t i = 0; i < list->count; i++)
        add_spliced(&flat, list->pieces[i]);
    free_list(list);
    *list = flat;
}

/* If a uniform list is made of like loops, makes it the list of those. */
static bool fold_loops(struct piece_list *list)
{
    struct piece *pieces = list->pieces;
    if (list->count < 2)
        return false;
    ptrdiff_t stride = pieces[1].offset - pieces[0].offset;
    size_t length = 2;
    while (length < list->count && pieces[length].offset - pieces[length - 1].offset == stride)
        length++;
    if (length < min_size(list->count, SHORTEST_LOOP) || list->count % length != 0)
        return false;
    for (size_t start = length; start < list->count; start += length)
        for (size_t i = start + 1; i < start + length; i++)
            if (pieces[i].offset - pieces[i - 1].offset != stride)
                return false;

    piece_repeat(&pieces[0], length, stride);
    size_t loops = list->count / length;
    for (size_t i = 1; i < loops; i++) {
        layout_release(pieces[i].layout);
        pieces[i] = (struct piece){pieces[i * length].offset, pieces[0].size,
                                   layout_hold(pieces[0].layout)};
    }
    truncate_list(list, loops);
    return true;
}

static size_t common_divisor(size_t a, size_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Short blocks of mixed sizes defeat branch prediction, so they are also listed as equal units. */
static struct layout *split_into_units(const struct layout *list)
{
    if (list->block || list->children || list->count < UNITS_MIN_BLOCKS)
        return NULL;
    size_t unit = 0;
    for (size_t i = 0; i < list->count; i++)
        unit = common_divisor(layout_item_size(list, i), unit);
    size_t count = list->size / max_size(unit, 1);
    if (count > UNITS_PER_BLOCK * list->count || unit > CACHE_LINE / 2)
        return NULL;
    ptrdiff_t *offsets = malloc(count * sizeof *offsets);
    if (!offsets)
        return NULL;
    for (size_t i = 0, next = 0; i < list->count; i++)
        for (size_t within = 0; within < layout_item_size(list, i); within += unit)
            offsets[next++] = list->offsets[i] + (ptrdiff_t)within;
    return layout_new((struct layout){
        .size = list->size, .count = count, .block = unit, .offsets = offsets, .blocks = count});
}

/* NULL if memory ran out. */
static struct layout *list_layout(const struct piece_list *list)
{
    const struct piece *pieces = list->pieces;
    size_t count = list->count;
    bool uniform = is_uniform(list), nested = !uniform && has_children(list);
    struct layout *layout = layout_new((struct layout){
        .count = count,
        .block = uniform ? pieces[0].size : 0,
        .offsets = malloc(count * sizeof(ptrdiff_t)),
        .starts = uniform ? NULL : calloc(count + 1, sizeof(ptrdiff_t)),
        .child = uniform ? pieces[0].layout : NULL,
        .children = nested ? calloc(count, sizeof(struct layout *)) : NULL,
    });
    if (!layout->offsets || (!uniform && !layout->starts) || (nested && !layout->children)) {
        layout_release(layout);
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        struct layout *child = pieces[i].layout;
        layout->offsets[i] = pieces[i].offset - pieces[0].offset;
        layout->size += pieces[i].size;
        layout->blocks += child ? child->blocks : 1;
        if (child && child->depth >= layout->depth)
            layout->depth = child->depth + 1;
        if (!uniform)
            layout->starts[i + 1] = (ptrdiff_t)layout->size;
        if (nested)
            layout->children[i] = layout_hold(child);
    }
    layout->units = split_into_units(layout);
    return layout;
}

bool piece_list_join(struct piece_list *list, struct piece *joined)
{
    if (has_children(list) && !is_uniform(list))
        splice_small_children(list);
    if (is_uniform(list))
        while (fold_loops(list))
            continue;

    bool enough_memory = !list->failed;
    *joined = (struct piece){0};
    if (enough_memory && list->count == 1) {
        *joined = list->pieces[0];
        layout_hold(joined->layout);
    } else if (enough_memory && list->count > 1) {
        struct layout *layout = list_layout(list);
        enough_memory = layout != NULL;
        if (layout)
            *joined = (struct piece){list->pieces[0].offset, layout->size, layout};
    }
    free_list(list);
    return enough_memory;
}
