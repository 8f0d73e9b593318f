/*
 * A short cut for the blocking barrier and tiny allreduce among a few ranks: each writes a note
 * straight to each of the others, with no schedule and no matching, in one round.
 *
 * Nobody leaves a meeting before all have come. So two ranks without concurrent calls attend their
 * common meetings in one order, on whatever communicators, and each can number them by itself.
 * Invariant: the note for meeting n stays intact until it is read. Notes alternate between two
 * places, and a rank writes n + 2 only after it has the other's n + 1, written after reading n.
 * A note is published by a release store of its number, and polled with acquire.
 */
#ifndef ORIEL_COLLECTIVE_MEETING_H
#define ORIEL_COLLECTIVE_MEETING_H

#include "datatype/buffer.h"
#include "object/comm.h"
#include "op/op.h"

/* Both give the same answer on every rank. The first waits until all have joined the job. */
bool meeting_suits_comm(const struct comm *comm);
bool meeting_suits_data(const struct buffer *data, const struct op *op);

int meeting_barrier(const struct comm *comm);

/* Combines in the order of collective/algorithm.h. */
int meeting_allreduce(const struct comm *comm, const struct buffer *mine,
                      const struct buffer *result, const struct op *op);

#endif
