/*
 * Copies from layout to layout. Where both have items of the same sizes, or one is contiguous, the
 * two are descended together, and their innermost levels become strips. Blocks may be written in
 * any order, since those of a destination do not overlap.
 */
#include "datatype/strip.h"

enum {
    SHORT_ROW = 16,    /* rows of no more blocks may be copied column by column, ... */
    TILE_ROWS = 64,    /* ... so many rows at a time, ... */
    TILE_STRIDE = 256, /* ... if they lie close enough to stay in the first cache */
    LONG_BLOCK = 256,  /* a mean size that repays a step of the cursors */
    STAGE_BYTES = 8192,
};

static void copy_whole(struct place to, struct place from, size_t size);

ALWAYS_INLINE struct place fastest(struct place place)
{
    if (place.layout && place.layout->units)
        place.layout = place.layout->units;
    return place;
}

/* Whether one of the layouts is null, or their items have the same sizes. */
ALWAYS_INLINE bool alike(const struct layout *a, const struct layout *b)
{
    if (!a || !b || a == b)
        return true;
    return a->count == b->count && a->block == b->block &&
           (a->block || memcmp(a->starts, b->starts, a->count * sizeof *a->starts) == 0);
}

ALWAYS_INLINE bool is_flat(const struct layout *layout)
{
    return !layout || layout_is_leaf(layout);
}

static bool lies_close(const struct side *side)
{
    return side->offsets || (side->stride <= TILE_STRIDE && side->stride >= -TILE_STRIDE);
}

/* An array of structs, say: each field of a tile of rows is a strip of blocks of one size. */
static void copy_by_columns(const struct strip *rows, const struct strip *row)
{
    for (size_t first = 0; first < rows->count; first += TILE_ROWS) {
        struct strip column = {.a = side_skip(rows->a, first),
                               .b = side_skip(rows->b, first),
                               .count = min_size(TILE_ROWS, rows->count - first)};
        char *a = column.a.base, *b = column.b.base;
        for (size_t i = 0; i < row->count; i++) {
            column.a.base = address_add(a, (ptrdiff_t)side_at(&row->a, i));
            column.b.base = address_add(b, (ptrdiff_t)side_at(&row->b, i));
            column.block = strip_block(row, i);
            strip_copy(&column);
        }
    }
}

/* Copies `row`, whose bases are null, at each item of `rows`. */
static void copy_rows(const struct strip *rows, struct strip *row)
{
    if (row->count <= SHORT_ROW && row->count < rows->count && lies_close(&rows->a) &&
        lies_close(&rows->b)) {
        copy_by_columns(rows, row);
        return;
    }
    strip_kernel *kernel = strip_kernel_for(row->block);
    for (size_t i = 0; i < rows->count; i++) {
        row->a.base = side_at(&rows->a, i);
        row->b.base = side_at(&rows->b, i);
        kernel(row);
    }
}

ALWAYS_INLINE struct place item_of(const struct layout *layout, size_t index, char *base)
{
    return (struct place){base, layout ? layout_child(layout, index) : NULL};
}

/* `items` pairs the items of the two layouts from `first` on, and some of those have children. */
static void copy_children(const struct strip *items, const struct layout *to,
                          const struct layout *from, size_t first)
{
    struct place a = fastest(item_of(to, first, NULL)), b = fastest(item_of(from, first, NULL));
    const struct layout *shape = a.layout ? a.layout : b.layout;
    if (items->block && shape && is_flat(a.layout) && is_flat(b.layout) &&
        alike(a.layout, b.layout)) {
        struct strip row = strip_of(a, b, shape, 0, shape->count);
        copy_rows(items, &row);
        return;
    }
    for (size_t i = 0; i < items->count; i++)
        copy_whole(item_of(to, first + i, side_at(&items->a, i)),
                   item_of(from, first + i, side_at(&items->b, i)), strip_block(items, i));
}

/* For two places that are alike, of which `shape` is the layout of one. */
ALWAYS_INLINE void copy_items(struct place to, struct place from, const struct layout *shape,
                              size_t first, size_t count)
{
    struct strip items = strip_of(to, from, shape, first, count);
    if (is_flat(to.layout) && is_flat(from.layout))
        strip_copy(&items);
    else
        copy_children(&items, to.layout, from.layout, first);
}

/* Copies the data [start, end) of a place to or from `packed` + start. */
static void copy_range(struct place place, char *packed, size_t start, size_t end, bool packing)
{
    const struct layout *layout = fastest(place).layout;
    if (!layout) {
        char *data = address_add(place.base, (ptrdiff_t)start);
        packed = address_add(packed, (ptrdiff_t)start);
        copy_bytes(packing ? packed : data, packing ? data : packed, end - start);
        return;
    }
    size_t index = layout_index(layout, start), last = layout_index(layout, end);
    while (start < end) {
        size_t before = layout_start(layout, index);
        if (start == before && index < last) {
            struct place spread = {place.base, layout}, flat = {packed, NULL};
            copy_items(packing ? flat : spread, packing ? spread : flat, layout, index,
                       last - index);
            index = last;
        } else {
            char *item = address_add(place.base, layout_offset(layout, index));
            copy_range(item_of(layout, index, item), address_add(packed, (ptrdiff_t)before),
                       start - before, min_size(end - before, layout_item_size(layout, index)),
                       packing);
            index++;
        }
        start = layout_start(layout, index);
    }
}

/* Short blocks that do not line up move fastest through a stage that stays in the first cache. */
static NOINLINE void copy_staged(struct place to, struct place from, size_t bytes)
{
    OWN_LINE char stage[STAGE_BYTES];
    for (size_t start = 0; start < bytes; start += sizeof stage) {
        size_t end = min_size(bytes, start + sizeof stage);
        char *packed = address_add(stage, -(ptrdiff_t)start);
        copy_range(from, packed, start, end, true);
        copy_range(to, packed, start, end, false);
    }
}

static void visit_to_copy(void *context UNUSED, const struct strip *strip)
{
    strip_copy(strip);
}

static bool has_long_blocks(const struct layout *layout)
{
    return layout->size / LONG_BLOCK >= layout->blocks;
}

/* Copies the first `bytes` between any two layouts. */
static void copy_unlike(struct place to, struct place from, size_t bytes)
{
    if (has_long_blocks(to.layout) || has_long_blocks(from.layout))
        strip_walk(to, from, bytes, visit_to_copy, NULL);
    else
        copy_staged(to, from, bytes);
}

/* If the loop `fine` can be cut into items like those of `coarse`, does so in room[0]. */
static bool regroup(const struct layout *fine, const struct layout *coarse, struct layout room[2])
{
    if (fine->offsets || coarse->block <= fine->block || coarse->block % fine->block != 0)
        return false;
    size_t group = coarse->block / fine->block;
    room[0] = room[1] = *fine;
    room[1].size = coarse->block;
    room[1].count = group;
    room[1].blocks = fine->blocks / coarse->count;
    room[0].count = coarse->count;
    room[0].block = coarse->block;
    room[0].stride = fine->stride * (ptrdiff_t)group;
    room[0].child = &room[1];
    room[0].depth++;
    return true;
}

static NOINLINE void copy_whole_unlike(struct place to, struct place from, size_t size)
{
    struct layout room[2];
    if (regroup(to.layout, from.layout, room))
        copy_whole((struct place){to.base, room}, from, size);
    else if (regroup(from.layout, to.layout, room))
        copy_whole(to, (struct place){from.base, room}, size);
    else
        copy_unlike(to, from, size);
}

/* Each place has exactly `size` bytes. */
static void copy_whole(struct place to, struct place from, size_t size)
{
    to = fastest(to);
    from = fastest(from);
    const struct layout *shape = to.layout ? to.layout : from.layout;
    if (!shape)
        copy_bytes(to.base, from.base, size);
    else if (alike(to.layout, from.layout))
        copy_items(to, from, shape, 0, shape->count);
    else
        copy_whole_unlike(to, from, size);
}

ALWAYS_INLINE bool is_whole(struct place place, size_t bytes)
{
    return !place.layout || place.layout->size == bytes;
}

void buffer_copy_layouts(const struct buffer *to, const struct buffer *from, size_t bytes)
{
    if (bytes == 0)
        return;
    struct layout to_room, from_room;
    struct place a = place_of(to, to->type->layout, &to_room);
    struct place b = place_of(from, from->type->layout, &from_room);
    if (is_whole(a, bytes) && is_whole(b, bytes))
        copy_whole(a, b, bytes);
    else if (!a.layout)
        copy_range(b, a.base, 0, bytes, true);
    else if (!b.layout)
        copy_range(a, b.base, 0, bytes, false);
    else
        copy_unlike(a, b, bytes);
}

ALWAYS_INLINE void copy_packed(const struct buffer *buffer, size_t position, const void *packed,
                               size_t bytes, bool packing)
{
    if (bytes == 0)
        return;
    struct layout room;
    struct place place = place_of(buffer, buffer->type->layout, &room);
    struct place flat = {address_add(packed, -(ptrdiff_t)position), NULL};
    if (position == 0 && is_whole(place, bytes))
        copy_whole(packing ? flat : place, packing ? place : flat, bytes);
    else
        copy_range(place, flat.base, position, position + bytes, packing);
}

void buffer_pack_layout(const struct buffer *from, size_t position, void *to, size_t bytes)
{
    copy_packed(from, position, to, bytes, true);
}

void buffer_unpack_layout(const struct buffer *to, size_t position, const void *from, size_t bytes)
{
    copy_packed(to, position, from, bytes, false);
}
