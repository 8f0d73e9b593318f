/* Predefined operations on buffers of any layout. */
#ifndef ORIEL_OP_COMBINE_H
#define ORIEL_OP_COMBINE_H

#include "datatype/buffer.h"

/*
 * Sets inout = in op inout for the first `bytes` of two buffers of one basic type, for which
 * op_kernel_for has a kernel. Elements go in any order; one that `inout` lists twice gets both.
 */
void op_combine(MPI_Op op, const struct buffer *inout, const struct buffer *in, size_t bytes);

#endif
