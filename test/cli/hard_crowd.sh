#!/usr/bin/env bash
# Many ranks on few processors, and two jobs at once, give right answers.
# test-alone: 200 ranks would slow every test beside them
# shellcheck source=test/cli/jobs.bash
. "$SRCDIR/test/cli/jobs.bash"

require taskset
build_program hardship

one_cpu=$(sed -n 's/^Cpus_allowed_list:.*[^0-9]//p' /proc/self/status)
run_ok taskset -c "$one_cpu" mpiexec -n 4 ./hardship small_windows

mpiexec -n 2 ./hardship many_windows &
run_ok mpiexec -n 2 ./hardship many_windows
wait $!

run_ok mpiexec -n 200 ./hardship small_windows
