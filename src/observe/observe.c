#include "observe/observe.h"

/* Lazy mode comes first, so that the others hear of a completion after the data has moved. */
void observe_setup(void)
{
}

void observe_finish(void)
{
}
