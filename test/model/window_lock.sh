#!/usr/bin/env bash
# Checks window_lock.pml, whole and with each step removed.
# shellcheck source=test/model/lib.sh
. "$SRCDIR/test/model/lib.sh"

check_model window_lock \
    'a writer looks at the count' \
    'a writer sets the bit' \
    'lock_all looks for writers' \
    'letting go wakes the waiters' \
    'a waiter tries again after announcing itself'
