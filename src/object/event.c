#include "object/event.h"

#include <stdlib.h>

#include "base/diag.h"

static void (*observers[8])(const struct event *event);
static size_t observer_count;
static THREAD_LOCAL struct diag *fault;

void event_observe(void (*observer)(const struct event *event))
{
    if (observer_count == COUNT_OF(observers))
        diag_die("too many observers");
    observers[observer_count++] = observer;
    call_mode |= CALL_OBSERVED;
}

void event_send(const struct event *event)
{
    for (size_t i = 0; i < observer_count; i++)
        observers[i](event);
}

void event_fail(int code)
{
    if (fault)
        return;
    fault = must_calloc(1, sizeof *fault);
    *fault = *diag_last();
    fault->code = code;
}

int event_take_fault(void)
{
    if (!fault)
        return 0;
    int code = fault->code;
    *diag_last() = *fault;
    free(fault);
    fault = NULL;
    return code;
}
