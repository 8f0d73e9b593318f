/* Which of this process's addresses lie in windows, and under which keys. */
#ifndef ORIEL_CHECK_PLACE_H
#define ORIEL_CHECK_PLACE_H

#include "observe/check/ledger.h"

/* A stretch of addresses that are all alike. */
struct place {
    uintptr_t start, end;
    uint64_t key;          /* of `start` */
    struct ledger *ledger; /* of a window over it, or NULL */
    bool overlapped;       /* there are several */
};

void place_setup(void);

/* A new window's memory. */
void place_add_window(struct ledger *ledger);
void place_remove_window(struct ledger *ledger);

/* Where MPI_Win_shared_query has shown the memory of `rank`. */
void place_add_queried(struct ledger *ledger, int rank, const void *base);

void place_attach(struct ledger *ledger, uintptr_t start, size_t size);
void place_detach(struct ledger *ledger, uintptr_t start);

struct place place_at(uintptr_t address);

static inline uint64_t place_key(const struct place *place, uintptr_t address)
{
    return place->key + (address - place->start);
}

/* The key of an address in the process of a window's `rank`. */
uint64_t place_target_key(const struct window *window, int rank, uintptr_t address);

/* Whether this rank has a shared window, or has been shown another rank's memory. */
bool place_has_aliases(void);

/* Whether any of those bytes are in this rank's own part of the window. */
bool place_is_own(const struct ledger *ledger, uintptr_t start, size_t size);

/* Has loads and stores on the pages of a buffer watched, until place_unwatch_buffers. */
void place_watch_buffer(uintptr_t start, size_t size);
void place_unwatch_buffers(void);

/* False if no byte there is in a window or a watched buffer. It needs no lock. */
bool place_is_watched(uintptr_t start, size_t size);

#endif
