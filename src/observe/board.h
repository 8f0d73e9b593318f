/*
 * A board holds the notes of one contact (contact.h) in the shared heap, with a seat for each rank
 * that takes part. A seat's `filled` is stored with release order after its notes. The last rank to
 * leave frees the board.
 */
#ifndef ORIEL_OBSERVE_BOARD_H
#define ORIEL_OBSERVE_BOARD_H

#include "base/compiler.h"

struct board;

struct seat {
    uint32_t filled;
    int job_rank;
    char notes[];
};

/* Before the first board. It may be repeated; the size is a multiple of 8, the same on all ranks.
 */
void board_setup(size_t notes_bytes);

/* One that the others will find by its heap reference. */
struct board *board_new(int seats);

/* The one that all get who give this key. `sequence` is not 0. */
struct board *board_join(uint64_t context, uint64_t sequence, int seats);

/* Once for each seat. */
void board_leave(struct board *board);

struct seat *board_seat(struct board *board, int seat);

/* Publishes the seat's notes as this rank's. */
void board_fill(struct seat *seat);

#endif
