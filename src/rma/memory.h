/* MPI_Alloc_mem: memory in the segment, which any window over it reaches directly. */
#ifndef ORIEL_RMA_MEMORY_H
#define ORIEL_RMA_MEMORY_H

#include "object/info.h"

/* The value of mpi_minimum_memory_alignment, or 1. */
int memory_alignment(const struct info *info, size_t *alignment);

int memory_alloc(size_t size, const struct info *info, void **base);
int memory_free(void *base);

#endif
