#!/usr/bin/env bash
# Checks bell.pml, whole and with each step removed.
# shellcheck source=test/model/lib.sh
. "$SRCDIR/test/model/lib.sh"

check_model bell \
    'the ringer fences' \
    'the sleeper looks again' \
    'the ringer advances the futex word' \
    'the sleeper reads that word before it looks'
