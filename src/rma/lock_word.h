/* The locks of a window, which their targets play no part in. */
#ifndef ORIEL_RMA_LOCK_WORD_H
#define ORIEL_RMA_LOCK_WORD_H

#include "rma/window.h"

/* `rank` is EVENT_ALL_RANKS for lock_all, which is shared. Returns whether it had to wait. */
bool lock_word_take(struct window *window, int rank, bool exclusive);

/* Also a full fence. */
void lock_word_release(struct window *window, int rank, bool exclusive);

#endif
