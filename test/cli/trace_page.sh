#!/usr/bin/env bash
# The timeline's page needs no other file, keeps names as text, and runs in a browser.
# shellcheck source=test/cli/timing.bash
. "$SRCDIR/test/cli/timing.bash"

build_program observed

run_ok mpiexec -n 3 --trace page.html ./observed epochs "$HOSTILE_NAME"
expect_eq "$(grep -o '</script' page.html | wc -l)" 2
expect_not_in page.html '<img|<!--|<link|https?:|<script[^>]* src'

# The checker's findings are marked, and listed with their reports.
run_fails mpiexec -n 2 --check --lazy --profile --trace page.html ./observed race "$HOSTILE_NAME"
expect_in page.html '"cat":"finding"'

require chromium
run_ok chromium --headless --no-sandbox --disable-gpu --user-data-dir="$PWD/browser" \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
    --dump-dom "file://$PWD/page.html"
expect_stdout '<h1>Timeline of observed</h1>'
expect_stdout '>2 ranks .* 14 calls .* 2 RMA operations<'
expect_stdout '<canvas [^>]*width="[1-9]'
expect_stdout '<summary><b>1</b>rank [01]: '
expect_not_in stdout '<img'
