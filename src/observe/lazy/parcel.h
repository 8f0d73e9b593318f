/*
 * A put or accumulate of a start/complete epoch need not arrive before the target's MPI_Win_wait,
 * for which the origin may not wait. So the origin leaves it in a parcel, for the target to apply.
 *
 * An origin adds to its list on a target only between that target's post and its own complete, and
 * the target empties it only between that complete and its next post. Those calls order the two.
 */
#ifndef ORIEL_OBSERVE_LAZY_PARCEL_H
#define ORIEL_OBSERVE_LAZY_PARCEL_H

#include "observe/lazy/held.h"

/*
 * Whether a parcel can carry it: not if its elements have padding, or if the shared heap is short.
 * `booked` adds up the bytes of one MPI_Win_complete.
 */
bool parcel_book(const struct held *held, size_t *booked);

/* In place of held_perform, after parcel_book and held_copy_origin. */
void parcel_send(struct held *held);

/* Applies what `origin` has sent to this rank, in the order of sending. */
void parcel_receive(struct window *window, int origin);

#endif
