/* Turns lists of pieces into the simplest layouts found. Only a list whose size and span
 * do not overflow may be joined. */
#ifndef ORIEL_DATATYPE_LIST_H
#define ORIEL_DATATYPE_LIST_H

#include "datatype/layout.h"

/* A growing list, which starts zeroed. Its arrays become those of a layout. */
struct piece_list {
    size_t count, capacity;
    size_t size;      /* bytes of data */
    ptrdiff_t origin; /* the offset of the first piece, from which the others count */
    ptrdiff_t *offsets, *starts;
    struct layout **children; /* NULL until a piece has a layout */
    size_t end;               /* of the last piece, if `open` */
    bool open;                /* the last piece is a plain block, which the next may lengthen */
    bool failed;              /* memory ran out */
};

/* Makes room for `count` pieces in all, with layouts if `nested`. False if memory ran out. */
bool piece_list_reserve(struct piece_list *list, size_t count, bool nested);

/* Takes over the reference of a piece that is not empty, for which the list has room. */
ALWAYS_INLINE void piece_list_put(struct piece_list *list, struct piece piece)
{
    size_t count = list->count, offset = (size_t)piece.offset;
    if (offset != list->end || piece.layout || !list->open) {
        if (UNLIKELY(count == 0))
            list->origin = piece.offset;
        list->offsets[count] = (ptrdiff_t)(offset - (size_t)list->origin);
        list->starts[count] = (ptrdiff_t)list->size;
        if (list->children)
            list->children[count] = piece.layout;
        list->count = count + 1;
    }
    list->size += piece.size;
    list->end = offset + piece.size;
    list->open = !piece.layout;
}

/* The same for any piece and list. */
void piece_list_add(struct piece_list *list, struct piece piece);

void piece_list_free(struct piece_list *list);

/* Ends the list, and joins its pieces into one. False if memory ran out. */
bool piece_list_join(struct piece_list *list, struct piece *joined);

/*
 * Replaces a piece that is not empty by `count` copies at `offsets` from it, of which the first is
 * 0. Takes over that array, which comes from malloc. False if memory ran out.
 */
bool piece_scatter(struct piece *piece, ptrdiff_t *offsets, size_t count);

#endif
