#!/usr/bin/env bash
# Limits on descriptors, file size and memory give right answers or MPI_ERR_NO_MEM.
# shellcheck source=test/cli/jobs.bash
. "$SRCDIR/test/cli/jobs.bash"

build_program hardship

run_ok limited -n 256 mpiexec -n 2 ./hardship many_windows
run_ok limited -f $((64 << 10)) mpiexec -n 3 ./hardship refuse_5_gib small_windows
run_ok mpiexec -n 3 ./hardship refuse_a_petabyte small_windows
