#include "object/event.h"

#include "base/diag.h"

static void (*observers[8])(const struct event *event);
static size_t observer_count;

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
