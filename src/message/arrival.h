/* Messages that have arrived before their receive, as the probe calls see them. */
#ifndef ORIEL_MESSAGE_ARRIVAL_H
#define ORIEL_MESSAGE_ARRIVAL_H

#include "message/message.h"
#include "message/packet.h"

struct arrival {
    struct match_entry match;
    struct comm *comm; /* held while the user has a handle */
    struct packet packet;
    char bulk[];
};

/* The message that a receive would get now, or NULL. Makes no progress. */
struct arrival *arrival_find(const struct envelope *envelope);

/* Accepts MPI_STATUS_IGNORE. */
void arrival_status(const struct arrival *arrival, MPI_Status *status);

/* Hides it from other receives and probes, and from the sender's MPI_Cancel. */
void arrival_take(struct arrival *arrival);

/* Starts a prepared receive of a message that has been taken, and frees the arrival. */
void arrival_receive(struct arrival *arrival, struct message *message);

#endif
