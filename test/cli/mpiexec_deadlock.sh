#!/usr/bin/env bash
# Deadlocks are reported, and jobs that could still go on are not.
# shellcheck source=test/cli/jobs.bash
. "$SRCDIR/test/cli/jobs.bash"

build_program fate

reported() {
    run mpiexec "$@"
    expect_status 1
    expect_stderr '^mpiexec: deadlock'
    expect_no_rank_left
}

ring() {
    reported -n 3 ../fate ring
    expect_stderr '^  rank 0: MPI_Recv: .*rank 1.*MPI_COMM_WORLD'
    expect_stderr '^  rank 2: MPI_Recv: .*rank 0'
}

peer_has_finished() {
    reported -n 2 ../fate wait-for-finalized
    expect_stderr '^  rank 1: .*MPI_Finalize'
}

all_threads_wait() {
    reported -n 2 ../fate threads-all-receive
}

another_thread_will_send() {
    run_ok mpiexec -n 2 ../fate threads-late-sender
}

slow_peer_costs_no_processor_time() {
    run_ok mpiexec -n 2 ../fate idle
    (($(<stdout) < 200)) || fail "the waiting rank did not sleep"
}

stopped_rank() {
    start 2 mpiexec -n 2 --timeout 3 ../fate ring
    sleep 0.1
    kill -STOP "$(<pid.1)"
    finish
    expect_status 124
    expect_stderr '^  rank 1: stopped'
    expect_no_rank_left
}

turned_off() {
    ORIEL_DEADLOCK=off MPIEXEC_TIMEOUT=2 run mpiexec -n 2 ../fate ring
    expect_status 124
    expect_stderr '^mpiexec: timeout: the job did not end within 2 s'
    expect_stderr '^  rank 1: MPI_Recv: '
}

timeout_before_init() {
    run mpiexec --timeout 1 -n 3 sleep 100
    expect_status 124
    expect_stderr '^  ranks 0-2: has not called MPI_Init'
}

# They mostly sleep, so they run at once.
cases=()
for name in ring peer_has_finished all_threads_wait another_thread_will_send \
    slow_peer_costs_no_processor_time stopped_rank turned_off timeout_before_init; do
    (mkdir $name && cd $name && $name) &
    cases+=($!)
done
for pid in "${cases[@]}"; do
    wait "$pid"
done
