#include "object/rank.h"

#include <stdio.h>

static const char *label_of(const char *side, int rank, int world_rank)
{
    static char label[64];
    if (world_rank == rank)
        snprintf(label, sizeof label, "%srank %d", side, rank);
    else
        snprintf(label, sizeof label, "%srank %d (world rank %d)", side, rank, world_rank);
    return label;
}

const char *rank_label(const struct comm *comm, int rank)
{
    return label_of(comm->remote ? "remote " : "", rank, comm_job_rank(comm, rank));
}

const char *rank_label_in(const struct group *group, int rank)
{
    return label_of("", rank, group->ranks[rank]);
}
