/* A buffer as the blocks of addresses that it covers. */
#ifndef ORIEL_OBSERVE_BLOCKS_H
#define ORIEL_OBSERVE_BLOCKS_H

#include "datatype/buffer.h"

typedef void block_visitor(void *context, uintptr_t start, size_t size);

/* Visits those of the first `bytes` of data, in order. None is empty, and no memory is touched. */
void blocks_visit(const struct buffer *buffer, size_t bytes, block_visitor *visit, void *context);

#endif
