#!/usr/bin/env bash
# The tutorial's commands print what it says, and its excerpts are in the lessons.
# A failure shows a patch that would bring docs/tutorial.md up to date.
# test-not-with: -fsanitize
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

grep -q '^#define HAVE_LIBDW 1' "$BUILDDIR/config.h" || skip "without libdw, reports have no lines"
tutorial=$SRCDIR/docs/tutorial.md
cp "$SRCDIR"/examples/*.[ch] .

# Two pipes have no order, so this fixes the usual one: reports, results, mpiexec's last words.
transcribe() {
    run bash -c "$1" </dev/null
    sed '/^mpiexec:/,$d' stderr
    cat stdout
    sed -n '/^mpiexec:/,$p' stderr
}

# Copies the tutorial, with the real output in its console blocks.
replay() {
    local line block=
    while IFS= read -r line; do
        [[ $line != '```'* ]] || block=${line#'```'}
        [[ $block != console || $line == '```'* || $line == '$ '* ]] || continue
        printf '%s\n' "$line"
        [[ $block != console || $line != '$ '* ]] || transcribe "${line#'$ '}"
    done
}

unindented() {
    sed 's/^ *//' "$@"
}

replay <"$tutorial" >replayed.md
diff -u --label a/docs/tutorial.md --label b/docs/tutorial.md "$tutorial" replayed.md

for lesson in [0-9][0-9]-*.c; do
    number=$((10#${lesson%%-*}))
    sed -n "/^## $number\. /,/^## /p" "$tutorial" >section
    expect_in section "^\\$ mpicc .* $lesson "
    expect_in section '^\$ mpiexec .* mistake'
    # shellcheck disable=SC2016 # The backquotes are Markdown's.
    excerpt=$(sed -n '/^```c$/,/^```$/{/^```/!p}' section | unindented)
    [[ -n $excerpt && $(unindented "$lesson") == *"$excerpt"* ]] ||
        fail "the excerpt of lesson $number is not in $lesson"
done
