/*
 * Copies to and from the private memory of other ranks: by process_vm_readv and process_vm_writev,
 * or through the owner's service thread where the kernel denies those. Every copy holds the
 * owner's page lock shared; the owner holds it exclusively while it replaces pages.
 */
#ifndef ORIEL_NODE_REMOTE_H
#define ORIEL_NODE_REMOTE_H

#include <sys/uio.h>

#include "base/bell.h"

enum remote_way { REMOTE_READ, REMOTE_WRITE };

/* A rank's words in the job table. */
struct remote_door {
    OWN_LINE uint32_t page_lock;
    uint32_t adoption_wanted;
    OWN_LINE uint32_t service_lock; /* held by the one client */
    uint32_t service_state;
    uint32_t service_threaded;
    uint64_t service_order; /* offset of the client's order */
};

void remote_setup(void);
void remote_finish(void);

/*
 * Copies `size` bytes, of any length, from or to `address` in job rank `rank`, without its help.
 * Returns 0, EPERM where the kernel denies it (cheaply after the first time), or another errno.
 */
int remote_try_copy(int rank, enum remote_way way, void *local, uintptr_t address, size_t size);

/*
 * Copies between two lists of at most REMOTE_BATCH pieces and equal length in all, turning to the
 * service thread when it has to. Returns 0 or an errno. The lists are used up.
 */
#define REMOTE_BATCH 1024
int remote_copy(int rank, enum remote_way way, struct iovec *local, size_t locals,
                struct iovec *remote, size_t remotes);

/* Finds out, once, whether this rank may reach `rank`, which has joined the job. */
void remote_probe(int rank);

/* Starts this rank's service thread if any rank has been denied. */
void remote_serve_if_needed(void);

void remote_lock_own_pages(void);
void remote_unlock_own_pages(void);

#endif
