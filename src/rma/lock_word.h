/* The locks of a window, which their targets play no part in. */
#ifndef ORIEL_RMA_LOCK_WORD_H
#define ORIEL_RMA_LOCK_WORD_H

#include "rma/window.h"

/* `rank` is EVENT_ALL_RANKS for lock_all, which is shared. Only the first heeds claims. */
bool lock_word_try(struct window *window, int rank, bool exclusive);
bool lock_word_try_again(struct window *window, int rank, bool exclusive);

/* Also a full fence. */
void lock_word_release(struct window *window, int rank, bool exclusive);

/* How `holder` keeps this rank from the lock on `rank`, or NULL. */
const char *lock_word_obstacle(const struct window *window, int holder, int rank, bool exclusive);

#endif
