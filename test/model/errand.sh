#!/usr/bin/env bash
# Checks errand.pml, whole and with each step removed.
# shellcheck source=test/model/lib.sh
. "$SRCDIR/test/model/lib.sh"

check_model errand \
    'an origin takes only a free desk' \
    'the owner claims the order' \
    'a withdrawal is one swap'
