/* The last step of any operation on memory that this process can address. */
#ifndef ORIEL_RMA_MAPPED_H
#define ORIEL_RMA_MAPPED_H

#include "rma/accumulate.h"

/* This process has the target buffer's base at `base`. Needs no library lock. */
ALWAYS_INLINE void mapped_perform(const struct operation *operation, char *base)
{
    struct buffer target = {base, operation->target.count, operation->target.type};
    if (operation->kind == OPERATION_PUT)
        buffer_copy(&target, &operation->origin, operation->bytes);
    else if (operation->kind == OPERATION_GET)
        buffer_copy(&operation->result, &target, operation->bytes);
    else
        accumulate_mapped(operation, &target);
}

#endif
