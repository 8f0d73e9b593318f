/*
 * A batch stands for the accesses that one future call will complete. `done` is stored once, with
 * release order, before any clock that knows that moment leaves the completing strand.
 */
#ifndef ORIEL_CHECK_BATCH_H
#define ORIEL_CHECK_BATCH_H

#include "observe/check/clock.h"
#include "observe/heap.h"

struct batch {
    uint64_t done;       /* the moment, or 0 */
    uint32_t references; /* from marks, and one from whoever will complete it */
};

static inline struct batch *batch_at(uint32_t reference)
{
    return heap_at(reference);
}

/* The batch in `*open`, which is begun if there is none. */
static inline uint32_t batch_open(uint32_t *open)
{
    if (!*open) {
        *open = heap_alloc(sizeof(struct batch));
        batch_at(*open)->references = 1;
    }
    return *open;
}

static inline void batch_hold(uint32_t batch)
{
    if (batch)
        fetch_add(&batch_at(batch)->references, 1);
}

static inline void batch_release(uint32_t batch)
{
    if (batch && fetch_sub(&batch_at(batch)->references, 1) == 1)
        heap_free(batch, sizeof(struct batch));
}

/* Completes the batch in `*open` now, if there is one. */
static inline void batch_complete(uint32_t *open)
{
    if (*open)
        store_release(&batch_at(*open)->done, strand_now());
    batch_release(*open);
    *open = 0;
}

#endif
