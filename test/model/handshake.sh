#!/usr/bin/env bash
# Checks handshake.pml, whole and with each step removed.
# shellcheck source=test/model/lib.sh
. "$SRCDIR/test/model/lib.sh"

check_model handshake \
    'a single announces itself' \
    'it then checks the lock' \
    'an array waits for the slots' \
    'a shared slot is taken atomically'
