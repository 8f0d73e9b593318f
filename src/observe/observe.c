#include "observe/observe.h"

#include "observe/check/check.h"
#include "observe/lazy/lazy.h"

/* Lazy mode comes first, so that the others hear of a completion after the data has moved. */
void observe_setup(void)
{
    lazy_setup();
    check_setup();
}

void observe_finish(void)
{
    lazy_finish();
    check_finish();
}
