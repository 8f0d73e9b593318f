/*
 * What ranks say to each other, a cache line at a time. A send is one of three conversations:
 *
 *     EAGER                                 the data travels with the envelope
 *     SYNCHRONOUS -> DONE                   the same, answered once it is matched
 *     OFFER [-> PULL -> PIECE...] or DONE   the receiver asks for the data, or copies it itself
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
    uint8_t small;   /* bytes of data in the packet itself */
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
                    uint64_t size;    /* offered or pulled */
                    uint64_t address; /* of offered data that the receiver should copy, or 0 */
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
