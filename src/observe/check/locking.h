/*
 * What locks order: an exclusive lock follows all earlier locks on its target, and a shared one
 * only the exclusive ones. MPI_MODE_NOCHECK takes no lock, and so orders nothing.
 */
#ifndef ORIEL_CHECK_LOCKING_H
#define ORIEL_CHECK_LOCKING_H

#include "observe/check/ledger.h"

void locking_lock(struct ledger *ledger, const struct event *event);
void locking_unlock(struct ledger *ledger, const struct event *event);

#endif
