/* Words for a conflict between two accesses. */
#ifndef ORIEL_CHECK_REPORT_H
#define ORIEL_CHECK_REPORT_H

#include "observe/check/ledger.h"
#include "observe/check/shadow.h"

COLD void report_conflicts(const struct stroke *stroke, const struct ledger *ledger);

/* Finishes a stroke and reports what it has met. `ledger` is of a window over it, or NULL. */
static inline void report_stroke(struct stroke *stroke, const struct ledger *ledger)
{
    shadow_flush(stroke);
    if (UNLIKELY(stroke->conflict_count))
        report_conflicts(stroke, ledger);
    stroke->conflict_count = 0;
}

#endif
