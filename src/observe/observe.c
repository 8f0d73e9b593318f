#include "observe/observe.h"

#include "observe/check/check.h"
#include "observe/lazy/lazy.h"
#include "observe/timing/timing.h"

/* Lazy mode comes first, so that the others hear of a completion after the data has moved. */
void observe_setup(uint64_t began)
{
    lazy_setup();
    check_setup();
    check_observe_findings(timing_mark);
    timing_setup(began);
}

void observe_finish(void)
{
    lazy_finish();
    check_finish();
    timing_finish();
}
