#!/usr/bin/env bash
# Checks open_guard.pml, whole and with each step removed.
# shellcheck source=test/model/lib.sh
. "$SRCDIR/test/model/lib.sh"

check_model open_guard \
    'a holder calls membarrier' \
    'it waits for the flag' \
    'a single looks after raising its flag' \
    'other holders see the guard as closing' \
    'opening takes all the locks'
