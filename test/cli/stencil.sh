#!/usr/bin/env bash
# The stencil example is right on tiles of unequal sizes, and refuses a plate that is too small.
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

build_program examples/stencil
for grid in '1 x 1' '2 x 1' '3 x 2' '7 x 1'; do
    run_ok mpiexec -n $((${grid/x/*})) ./stencil 23 10
    expect_stdout "^stencil: 23 x 23 cells on $grid ranks, 10 steps .*: correct"
done

run mpiexec -n 3 ./stencil 2
expect_status 2
expect_stderr 'SIDE in 3\.\.'
