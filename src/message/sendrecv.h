/* A send and a receive as one request. With `replace`, the two have the same buffer. */
#ifndef ORIEL_MESSAGE_SENDRECV_H
#define ORIEL_MESSAGE_SENDRECV_H

#include "message/p2p.h"

struct sendrecv_arguments {
    struct p2p_arguments send;
    struct p2p_arguments receive;
    bool replace;
};

int sendrecv_run(const struct sendrecv_arguments *arguments, MPI_Status *status);
int sendrecv_start(const struct sendrecv_arguments *arguments, MPI_Request *handle);

#endif
