/*
 * Type maps under construction. Every constructor comes down to four steps: repeat a map, shift it,
 * set its bounds, and join several. A step that overflows or runs out of memory marks its result,
 * and the mark passes through later steps, so that a constructor checks only once.
 */
#ifndef ORIEL_DATATYPE_TYPEMAP_H
#define ORIEL_DATATYPE_TYPEMAP_H

#include "datatype/datatype.h"
#include "datatype/layout.h"

enum typemap_fault { TYPEMAP_SOUND, TYPEMAP_OVERFLOW, TYPEMAP_NO_MEMORY };

struct bounds {
    MPI_Aint low, high;
};

/* All zero for the empty map. Members mean what those of `struct datatype` do. */
struct typemap {
    struct piece data;
    struct layout *element_layout; /* only if the basic type has a gap */
    struct bounds bounds, true_bounds;
    const struct datatype *basic;
    size_t elements, alignment;
    bool bounded;
    enum typemap_fault fault;
};

/* Each map owns references, which typemap_release, typemap_add or typemap_finish ends. */
struct typemap typemap_of(const struct datatype *type);
struct typemap typemap_copy(const struct typemap *map);
void typemap_release(struct typemap *map);

/* A product, which marks the map if it overflows. */
MPI_Aint typemap_scale(struct typemap *map, MPI_Count a, MPI_Count b);

void typemap_repeat(struct typemap *map, MPI_Count count, MPI_Aint stride);
void typemap_shift(struct typemap *map, MPI_Aint displacement);
void typemap_resize(struct typemap *map, MPI_Aint lb, MPI_Aint extent);

/* A sequence of maps, which starts zeroed. */
struct typemap_list {
    struct typemap sum; /* without layouts */
    struct piece_list data, elements;
};

void typemap_add(struct typemap_list *list, struct typemap *map);
struct typemap typemap_join(struct typemap_list *list);

/* Pads the extent to the alignment and fills in the type, or describes the map's fault. */
int typemap_finish(struct typemap *map, struct datatype *type);

#endif
