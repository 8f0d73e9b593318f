/* Assertions that fences and MPI_Win_post share, and what is left open at the end. */
#ifndef ORIEL_CHECK_PROMISE_H
#define ORIEL_CHECK_PROMISE_H

#include "observe/check/ledger.h"
#include "rma/operation.h"

/* The current call has made these assertions about this rank's past. */
void promise_check_past(const struct ledger *ledger, int assertions);

/* Holds an operation against its target's MPI_MODE_NOPUT. */
void promise_check_operation(const struct ledger *ledger, const struct operation *operation);

/* The assertions of two ranks' calls of one fence, and the calls' sites. */
void promise_compare_fences(const struct ledger *ledger, int own, uint32_t own_site, int other,
                            uint32_t other_site);

/* In MPI_Finalize. */
void promise_report_window(const struct ledger *ledger);
void promise_report_request(const struct open_request *request);

#endif
