/* What the two sides of a transfer (send.c and receive.c) offer to progress.c and each other. */
#ifndef ORIEL_MESSAGE_TRANSFER_H
#define ORIEL_MESSAGE_TRANSFER_H

#include "message/outbox.h"

/* The record that an answer is for. */
static inline struct message *transfer_reader(const struct packet *packet)
{
    return (struct message *)(uintptr_t)packet->reader;
}

/* Resets a message for a start. One for MPI_PROC_NULL completes, and false is returned. */
static inline bool transfer_begin(struct message *message, bool receives)
{
    message->receives = receives;
    message->cancelled = message->withdrawable = message->queued = false;
    message->size = message->accepted = message->moved = 0;
    message->partner = 0;
    if (LIKELY(message->rank != MPI_PROC_NULL))
        return true;
    message->match.envelope = (struct envelope){.source = MPI_PROC_NULL, .tag = MPI_ANY_TAG};
    request_complete(&message->request);
    return false;
}

/* PULL, DONE and CANCELLED. */
void send_on_answer(const struct packet *packet);
void send_cancel(struct message *message);

/* EAGER, SYNCHRONOUS and OFFER: hand it to a posted receive, if any, or keep it for a later one. */
bool receive_match(const struct packet *packet, const char *data);
void receive_keep(const struct packet *packet, const char *data);

void receive_on_piece(const struct packet *packet, const char *data);
void receive_on_cancel(const struct packet *packet);
void receive_cancel(struct message *message);

/* How many matched receives still wait for pieces. */
INTERNAL size_t receive_pulls;

#endif
