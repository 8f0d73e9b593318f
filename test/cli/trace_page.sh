#!/usr/bin/env bash
# The timeline's page needs no other file, keeps names as text, and runs in a browser.
# shellcheck source=test/cli/timing.bash
. "$SRCDIR/test/cli/timing.bash"

build_program observed

run_ok mpiexec -n 3 --trace page.html ./observed epochs "$HOSTILE_NAME"
expect_eq "$(grep -o '</script' page.html | wc -l)" 2
expect_not_in page.html '<img|<!--|<link|https?:|<script[^>]* src'

require chromium
render() {
    run_ok chromium --headless --no-sandbox --disable-gpu --user-data-dir="$PWD/browser" \
        --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' \
        --dump-dom "file://$PWD/page.html"
}

render
expect_stdout '<h1>Timeline of observed</h1>'
expect_stdout '>3 ranks .* 57 calls .* 12 RMA operations<'
expect_stdout '<canvas [^>]*width="[1-9]'
