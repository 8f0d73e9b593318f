/* Completion of the user's arrays of requests: the all, any and some forms. */
#ifndef ORIEL_REQUEST_SET_H
#define ORIEL_REQUEST_SET_H

#include "request/request.h"

enum set_mode {
    SET_WAIT,
    SET_TEST,
    SET_PEEK, /* as SET_TEST, but the requests and their handles stay as they are */
};

struct request_set {
    enum set_mode mode;
    int count;
    MPI_Request *handles;
};

/* The arguments and results are those of MPI_Testall, MPI_Testany and MPI_Testsome. */
int request_set_all(const struct request_set *set, int *flag, MPI_Status *statuses);
int request_set_any(const struct request_set *set, int *index, int *flag, MPI_Status *status);
int request_set_some(const struct request_set *set, int *count, int *indices, MPI_Status *statuses);

#endif
