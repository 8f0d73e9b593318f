#!/usr/bin/env bash
# Every installed command has a manual page that formats without a warning.
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

require man
for command in "$BINDIR"/*; do
    run_ok man --warnings -M "$BUILDDIR/stage/share/man" "${command##*/}"
    grep -qF "${command##*/}" stdout || fail "the page does not name $command"
    expect_not_in stderr 'warning|error'
done
