#!/usr/bin/env bash
# The critical path follows each kind of synchronisation. The program's own clock is the reference,
# and each bound holds however slow the machine is.
# shellcheck source=test/cli/timing.bash
. "$SRCDIR/test/cli/timing.bash"

build_program relay_race

# chained WAY [AWAITED]
chained() {
    run_ok mpiexec -n 2 --profile ./relay_race "$1"
    at_most "$(total 3)" "$(figure 'critical path C')"
    at_most "$(figure 'critical path C')" "$(figure 'run time T')"
    [[ -z ${2-} ]] || at_most "$(awk '$1 == 0 { print $3 }' stdout)" "$(figure "for $2")"
}

chained message 'a message'
chained ssend 'a message'
chained persistent
chained barrier 'a collective'
chained ibcast 'a collective'
chained fence 'a fence'
chained post 'a post or complete'
chained complete 'a post or complete'
chained atomic
chained sync
for way in exclusive-shared shared-exclusive exclusive-all all-exclusive; do
    chained $way 'a lock'
    expect_stderr '^  locks: 2 taken, 1 contended'
done

run_ok mpiexec -n 2 --profile ./relay_race apart
at_most "$(figure 'critical path C')" "$(figure 'useful time U, max') + $(total 2)"
