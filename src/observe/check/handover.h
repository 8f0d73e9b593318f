/*
 * What RMA atomics order. An update passes on what its strand knew when it was issued; a fetch of
 * the same element learns that once it is complete. Lazy mode moves the data long after the issue.
 */
#ifndef ORIEL_CHECK_HANDOVER_H
#define ORIEL_CHECK_HANDOVER_H

#include "observe/check/ledger.h"
#include "rma/operation.h"

/* For an accumulate that is on record. Sets its `checked`. */
void handover_issue(struct ledger *ledger, struct operation *operation);

/* For an operation that has `checked`. */
void handover_before_move(const struct operation *operation);
void handover_after_move(const struct operation *operation);

#endif
