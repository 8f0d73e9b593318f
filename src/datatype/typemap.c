#include "datatype/typemap.h"

static bool has_gap(const struct datatype *basic)
{
    return basic && basic->layout;
}

/* Whether the map has anything that sets bounds: data, or explicit bounds. */
static bool has_bounds(const struct typemap *map)
{
    return map->data.size > 0 || map->bounded;
}

struct typemap typemap_of(const struct datatype *type)
{
    return (struct typemap){
        .data = {type->first, type->size, layout_hold(type->layout)},
        .element_layout = has_gap(type->basic) ? layout_hold(type->element_layout) : NULL,
        .bounds = {type->lb, type->lb + type->extent},
        .true_bounds = {type->true_lb, type->true_ub},
        .basic = type->basic,
        .elements = type->elements,
        .alignment = type->alignment,
        .bounded = type->bounded,
    };
}

struct typemap typemap_copy(const struct typemap *map)
{
    layout_hold(map->data.layout);
    layout_hold(map->element_layout);
    return *map;
}

void typemap_release(struct typemap *map)
{
    layout_release(map->data.layout);
    layout_release(map->element_layout);
    *map = (struct typemap){.fault = map->fault};
}

static void mark_overflow(struct typemap *map, bool overflowed)
{
    if (UNLIKELY(overflowed))
        map->fault = TYPEMAP_OVERFLOW;
}

MPI_Aint typemap_scale(struct typemap *map, MPI_Count a, MPI_Count b)
{
    MPI_Aint product;
    mark_overflow(map, __builtin_mul_overflow(a, b, &product));
    return product;
}

static MPI_Aint add(struct typemap *map, MPI_Aint a, MPI_Aint b)
{
    MPI_Aint sum;
    mark_overflow(map, __builtin_add_overflow(a, b, &sum));
    return sum;
}

static MPI_Aint width(struct typemap *map, struct bounds bounds)
{
    MPI_Aint difference;
    mark_overflow(map, __builtin_sub_overflow(bounds.high, bounds.low, &difference));
    return difference;
}

static void move_bounds(struct typemap *map, MPI_Aint low, MPI_Aint high)
{
    if (has_bounds(map))
        map->bounds =
            (struct bounds){add(map, map->bounds.low, low), add(map, map->bounds.high, high)};
    if (map->data.size > 0)
        map->true_bounds = (struct bounds){add(map, map->true_bounds.low, low),
                                           add(map, map->true_bounds.high, high)};
}

static struct piece element_piece(const struct typemap *map)
{
    return (struct piece){map->data.offset, map->data.size, map->element_layout};
}

void typemap_repeat(struct typemap *map, MPI_Count count, MPI_Aint stride)
{
    if (count > 1 && has_bounds(map)) {
        MPI_Aint last = typemap_scale(map, count - 1, stride);
        move_bounds(map, last < 0 ? last : 0, last < 0 ? 0 : last);
        width(map, map->true_bounds);
        typemap_scale(map, count, (MPI_Count)map->data.size);
    }
    if (count == 0 || map->fault) {
        typemap_release(map);
        return;
    }
    if (has_gap(map->basic)) {
        struct piece elements = element_piece(map);
        piece_repeat(&elements, (size_t)count, stride);
        map->element_layout = elements.layout;
    }
    piece_repeat(&map->data, (size_t)count, stride);
    map->elements *= (size_t)count;
}

void typemap_shift(struct typemap *map, MPI_Aint displacement)
{
    move_bounds(map, displacement, displacement);
    if (map->data.size > 0)
        map->data.offset = add(map, map->data.offset, displacement);
}

void typemap_resize(struct typemap *map, MPI_Aint lb, MPI_Aint extent)
{
    map->bounds = (struct bounds){lb, add(map, lb, extent)};
    map->bounded = true;
}

static struct bounds enclose(struct bounds a, struct bounds b)
{
    return (struct bounds){a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high};
}

/* Explicit bounds override those of the parts that have none. */
static void add_bounds(struct typemap *sum, const struct typemap *map)
{
    if (!has_bounds(map) || (sum->bounded && !map->bounded))
        return;
    bool replaces = !has_bounds(sum) || sum->bounded != map->bounded;
    sum->bounds = replaces ? map->bounds : enclose(sum->bounds, map->bounds);
    sum->bounded = map->bounded;
}

static void add_data(struct typemap *sum, const struct typemap *map)
{
    bool first = sum->data.size == 0;
    sum->true_bounds = first ? map->true_bounds : enclose(sum->true_bounds, map->true_bounds);
    width(sum, sum->true_bounds);
    sum->basic = first || sum->basic == map->basic ? map->basic : NULL;
    sum->data.size = (size_t)add(sum, (MPI_Aint)sum->data.size, (MPI_Aint)map->data.size);
    sum->elements += map->elements;
    sum->alignment = max_size(sum->alignment, map->alignment);
}

void typemap_add(struct typemap_list *list, struct typemap *map)
{
    struct typemap *sum = &list->sum;
    if (map->fault)
        sum->fault = map->fault;
    add_bounds(sum, map);
    if (map->data.size > 0)
        add_data(sum, map);
    if (sum->fault) {
        typemap_release(map);
        return;
    }
    piece_list_add(&list->data, map->data);
    if (has_gap(map->basic))
        piece_list_add(&list->elements, element_piece(map));
}

struct typemap typemap_join(struct typemap_list *list)
{
    struct typemap map = list->sum;
    struct piece elements;
    if (!piece_list_join(&list->data, &map.data))
        map.fault = TYPEMAP_NO_MEMORY;
    if (!piece_list_join(&list->elements, &elements))
        map.fault = TYPEMAP_NO_MEMORY;
    if (has_gap(map.basic))
        map.element_layout = elements.layout;
    else
        layout_release(elements.layout);
    return map;
}

int typemap_finish(struct typemap *map, struct datatype *type)
{
    MPI_Aint extent = width(map, map->bounds);
    if (!map->bounded && map->alignment > 1)
        extent = add(map, extent, (MPI_Aint)(-(size_t)extent % map->alignment));
    add(map, map->bounds.low, extent);
    if (map->fault) {
        typemap_release(map);
        return map->fault == TYPEMAP_OVERFLOW
                   ? FAIL(MPI_ERR_ARG, "the size or a bound of the new datatype overflows 63 bits")
                   : FAIL(MPI_ERR_NO_MEM, "cannot allocate the layout of the new datatype");
    }
    type->size = map->data.size;
    type->lb = map->bounds.low;
    type->extent = extent;
    type->true_lb = map->true_bounds.low;
    type->true_ub = map->true_bounds.high;
    type->first = map->data.offset;
    type->layout = map->data.layout;
    type->element_layout = has_gap(map->basic) ? map->element_layout : layout_hold(type->layout);
    type->dense = !type->layout && extent == (MPI_Aint)type->size;
    type->bounded = map->bounded;
    type->basic = map->basic;
    type->elements = map->elements;
    type->alignment = map->alignment;
    return MPI_SUCCESS;
}
