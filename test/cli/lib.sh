# shellcheck shell=bash
# Assertions for the tests of commands. A test starts with
#
#     # shellcheck source=test/cli/lib.sh
#     . "$SRCDIR/test/cli/lib.sh"
#
# It runs in an empty directory, with the staged commands first on PATH. test/run also sets
# BUILDDIR, BINDIR, LIBDIR, INCLUDEDIR, BUILD_CC and BUILD_CFLAGS. Any failing command ends it.
set -Eeuo pipefail
trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: status $? from: $BASH_COMMAND" >&2' ERR

last_command=
status=0

# Ends the test, with the line that failed and what the last `run` printed.
fail() {
    echo "${BASH_SOURCE[-1]##*/}:${BASH_LINENO[-2]}: $*"
    if [[ -n $last_command ]]; then
        echo "after: $last_command (status $status)"
        tail -n 30 stdout stderr
    fi
    exit 1
} >&2

skip() {
    echo "$*"
    exit 77
}

# Skips the test unless these commands are installed.
require() {
    local command
    for command; do
        command -v "$command" >/dev/null || skip "$command is not installed"
    done
}

# build_program NAME... gives ./NAME, built from test/cli/programs/NAME.c. A NAME with a slash is
# relative to the top of the source, as in examples/stencil.
build_program() {
    local name
    for name; do
        [[ $name == */* ]] || name=test/cli/programs/$name
        "$SRCDIR/test/run-one" --build "$SRCDIR/$name.c" "${name##*/}"
    done
}

# run COMMAND... leaves its status in $status and its output in the files stdout and stderr.
run() {
    last_command=$*
    status=0
    "$@" >stdout 2>stderr || status=$?
}

# The same for a command that must succeed, and for one that must not.
run_ok() {
    run "$@"
    expect_status 0
}

run_fails() {
    run "$@"
    ((status != 0)) || fail "expected a failure"
}

expect_status() {
    ((status == $1)) || fail "expected status $1"
}

# expect_eq ACTUAL EXPECTED
expect_eq() {
    [[ $1 == "$2" ]] || fail "got '$1', expected '$2'"
}

# expect_in FILE PATTERN: some line matches the extended regular expression.
expect_in() {
    grep -Eq -- "$2" "$1" || fail "nothing in $1 matches: $2"
}

expect_not_in() {
    [[ -f $1 ]] || fail "there is no file $1"
    ! grep -E -- "$2" "$1" >&2 || fail "$1 matches: $2"
}

expect_stdout() {
    expect_in stdout "$1"
}

expect_stderr() {
    expect_in stderr "$1"
}
