/*
 * What ranks say to each other, a cache line at a time. A send opens in one of three ways:
 *
 *     EAGER         with its data, and that is all
 *     SYNCHRONOUS   with its data; DONE answers once it is matched
 *     OFFER         without its data; once it is matched, the receiver answers with
 *         DONE      if it has copied the data out of the sender's memory
 *         PULL      to get the data in PIECEs, when it is scattered, when it is short and the
 *                   sender idle, or when such a copy fails
 *         SHARE     to have an idle sender copy one half while it copies the other. SHARED tells
 *                   it how far the data now reaches, and then it answers DONE or PULL.
 *
 * CANCEL is answered by CANCELLED if the message was still unmatched. Otherwise the send's own
 * answer settles it; an eager send has none, so it gets a DONE.
 */
#ifndef ORIEL_MESSAGE_PACKET_H
#define ORIEL_MESSAGE_PACKET_H

#include "base/compiler.h"

enum packet_kind {
    PACKET_EAGER,
    PACKET_SYNCHRONOUS,
    PACKET_OFFER,
    PACKET_SHARE,
    PACKET_SHARED,
    PACKET_PULL,
    PACKET_PIECE,
    PACKET_DONE,
    PACKET_CANCEL,
    PACKET_CANCELLED,
};

enum { PACKET_SMALL = 32 };

struct packet {
    uint32_t ticket; /* its place in the inbox's stream */
    uint16_t bulk;   /* bytes of data in the inbox's bulk ring */
    union {
        uint8_t small; /* of an EAGER: bytes of data in the packet itself */
        bool idle;     /* of an OFFER: the sender has nothing to do but wait for it */
    };
    uint8_t kind;
    uint16_t from;   /* job rank */
    uint16_t source; /* rank in the communicator */
    int32_t tag;
    uint64_t context;
    uint64_t stamp;
    union {
        char data[PACKET_SMALL];
        struct {
            uint64_t writer; /* the address of the writer's struct message, to quote in an answer */
            uint64_t reader; /* the reader's, quoted */
            union {
                struct {
                    uint64_t size;    /* offered, accepted, or shared */
                    uint64_t address; /* of the writer's data, or 0 if it is scattered */
                };
                struct {
                    uint32_t cancelled_ticket;
                    bool cancels_eager;
                };
            };
        };
    };
};

_Static_assert(sizeof(struct packet) == CACHE_LINE, "a packet is one cache line");

#endif
