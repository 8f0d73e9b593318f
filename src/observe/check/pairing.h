/* Post, start, complete and wait. A pairing joins a target's nth post to an origin's nth start. */
#ifndef ORIEL_CHECK_PAIRING_H
#define ORIEL_CHECK_PAIRING_H

#include "observe/check/ledger.h"

void pairing_post(struct ledger *ledger, const struct group *origins, int assertions);
void pairing_start(struct ledger *ledger, const struct group *targets, int assertions);

/* The post of `rank` has arrived. */
void pairing_posted(struct ledger *ledger, int rank);
void pairing_complete(struct ledger *ledger, const struct group *targets);
void pairing_wait(struct ledger *ledger, const struct group *origins);

#endif
