/* The locks of a window, which their targets play no part in. */
#ifndef ORIEL_RMA_LOCK_WORD_H
#define ORIEL_RMA_LOCK_WORD_H

#include "rma/window.h"

/* `rank` is EVENT_ALL_RANKS for lock_all, which is shared. The second follows a failed first. */
bool lock_word_try(struct window *window, int rank, bool exclusive);
void lock_word_await(struct window *window, int rank, bool exclusive);

/* Also a full fence. */
void lock_word_release(struct window *window, int rank, bool exclusive);

#endif
