/* General active-target synchronisation: post, start, complete, wait and test. */
#ifndef ORIEL_RMA_PSCW_H
#define ORIEL_RMA_PSCW_H

#include "rma/window.h"

int pscw_post(struct window *window, struct group *group, int assertions);

/* Does not wait: the first operation on each target does, through pscw_await_post. */
int pscw_start(struct window *window, struct group *group, int assertions);
void pscw_await_post(struct window *window, int rank);

int pscw_complete(struct window *window);
int pscw_wait(struct window *window);
int pscw_test(struct window *window, bool *ended);

#endif
