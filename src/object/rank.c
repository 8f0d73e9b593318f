#include "object/rank.h"

#include <stdio.h>

const char *rank_label(const struct comm *comm, int rank)
{
    static char label[64];
    const char *side = comm->remote ? "remote " : "";
    int world_rank = comm_job_rank(comm, rank);
    if (world_rank == rank)
        snprintf(label, sizeof label, "%srank %d", side, rank);
    else
        snprintf(label, sizeof label, "%srank %d (world rank %d)", side, rank, world_rank);
    return label;
}
