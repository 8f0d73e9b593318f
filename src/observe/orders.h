/* Which orders between one origin's accumulates a window's hint accumulate_ordering asks for. */
#ifndef ORIEL_OBSERVE_ORDERS_H
#define ORIEL_OBSERVE_ORDERS_H

#include <string.h>

#include "rma/window.h"

/* Read after read, read after write, and so on. */
enum { ORDER_RAR = 1, ORDER_RAW = 2, ORDER_WAR = 4, ORDER_WAW = 8, EVERY_ORDER = 15 };

/* A hint that makes no sense is ignored. */
static inline unsigned orders_of(const struct window *window)
{
    static const char *const names[] = {"rar", "raw", "war", "waw"};
    const char *hint = info_get(window->hints, "accumulate_ordering");
    if (hint && strcmp(hint, "none") == 0)
        return 0;
    unsigned orders = 0;
    for (unsigned i = 0; hint && i < COUNT_OF(names); i++)
        if (strstr(hint, names[i]))
            orders |= 1u << i;
    return orders ? orders : EVERY_ORDER;
}

#endif
