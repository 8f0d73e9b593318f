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

/* Not elements with padding. */
bool parcel_can_carry(const struct held *held);

/* In place of held_perform, after held_copy_origin. */
void parcel_send(struct held *held);

/* Applies what `origin` has sent to this rank, in the order of sending. */
void parcel_receive(struct window *window, int origin);

#endif
