/*
 * Carries observers' notes (clocks, for example) along messages, collectives and fences.
 *
 * A contact is one such operation as one rank sees it. It begins before any other rank can tell,
 * and ends when the program learns that it is complete: as a blocking call returns, or when a call
 * first reports its request. At the beginning each observer writes a note. At the end it is given
 * the notes of the ranks that the operation had to wait for, by the standard:
 *
 *     a receive or a probe      the sender's
 *     a synchronous send        the receiver's, from when the receive began
 *     a broadcast or a scatter  the root's
 *     a gather or a reduction   all, but only on the root
 *     a scan                    those of the lower ranks
 *     other collectives, a fence, MPI_Win_free: all
 *
 * A collective other than a barrier leaves out the ranks from which it gets no data. The
 * collectives within constructors of communicators and windows count too. Contacts that end
 * together do so in the reverse of the order in which they began.
 */
#ifndef ORIEL_OBSERVE_CONTACT_H
#define ORIEL_OBSERVE_CONTACT_H

#include "collective/call.h"
#include "datatype/buffer.h"

enum contact_kind {
    CONTACT_SEND,
    CONTACT_RECEIVE,
    CONTACT_PROBE, /* it only learns */
    CONTACT_COLLECTIVE,
    CONTACT_FENCE,
    CONTACT_WINDOW_FREE,
    CONTACT_BUFFER, /* no other rank: the span in which a call uses one of the program's buffers */
};

struct contact {
    enum contact_kind kind;
    size_t bytes; /* of a message or a buffer; for a receive, 0 until it is matched */
    enum collective_kind collective;
    struct window *window; /* of a fence or MPI_Win_free */
    int assertions;        /* of a fence */
    struct buffer buffer;  /* of CONTACT_BUFFER and CONTACT_RECEIVE */
    bool writes;           /* to that buffer */
    const char *name;      /* the call that began it, */
    const void *site;      /* and where that returns to */
};

/* Any function may be NULL. They run under the library lock, in the thread that makes the call. */
struct contact_observer {
    size_t note_bytes; /* the same on every rank; notes are aligned to 8 */

    /* `note` is zeroed; it is NULL for CONTACT_BUFFER. */
    void (*begin)(const struct contact *contact, void *note);
    void (*learn)(const struct contact *contact, int job_rank, const void *note);
    void (*end)(const struct contact *contact);
};

/*
 * During MPI_Init. Call it before call_observe, and the contacts of a blocking call will have ended
 * when the observer hears that the call leaves.
 */
void contact_observe(const struct contact_observer *observer);

#endif
