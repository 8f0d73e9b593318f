/* MPI_Win_fence. */
#ifndef ORIEL_RMA_FENCE_H
#define ORIEL_RMA_FENCE_H

#include "rma/window.h"

int fence(struct window *window, int assertions);

/* The `round`th barrier of the window's ranks, counted from 1, on a counter of its control block.
 */
void fence_meet(struct window *window, uint64_t *arrivals, uint64_t round);

#endif
