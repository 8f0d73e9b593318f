/* The library's side of hooks.h. */
#ifndef ORIEL_CHECK_WATCH_H
#define ORIEL_CHECK_WATCH_H

#include "base/call.h"

void watch_setup(void);
void watch_finish(void);

void watch_call_enters(const struct call *call);
void watch_call_leaves(void);

#endif
