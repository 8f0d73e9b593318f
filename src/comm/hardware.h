/* The parts of the machine that a process is confined to, by the names that hwloc gives them. */
#ifndef ORIEL_COMM_HARDWARE_H
#define ORIEL_COMM_HARDWARE_H

#include "object/comm.h"
#include "object/info.h"

/* A key such as "hwloc://Core" for each kind of part: whether the process runs within just one. */
struct info *hardware_describe(void);

/* A number for the one part of this kind that the process runs within, or MPI_UNDEFINED. */
int hardware_part(const char *kind);

/*
 * Splits by the largest kind of part that gives smaller communicators, if there is any, and names
 * that kind. Collective, as comm_split is.
 */
int hardware_split(struct comm *parent, struct comm **result, const char **kind);

#endif
