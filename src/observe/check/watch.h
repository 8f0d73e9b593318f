/* The library's side of hooks.h. */
#ifndef ORIEL_CHECK_WATCH_H
#define ORIEL_CHECK_WATCH_H

#include "base/call.h"

void watch_setup(void);
void watch_finish(void);

/* Whether the program's loads and stores are seen. */
bool watch_is_on(void);

void watch_call_enters(const struct call *call);
void watch_call_leaves(const struct call *call);

#endif
