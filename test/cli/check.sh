#!/usr/bin/env bash
# The checker finds each mistake of programs/mistakes_*.c once, by its lines, and nothing else.
# test-not-with: -fsanitize
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

programs=$SRCDIR/test/cli/programs
has_lines=false
! grep -q '^#define HAVE_LIBDW' "$BUILDDIR/config.h" || has_lines=true

# Both print a line for each finding, with its line numbers in ascending order.
expected_lines() {
    awk '/names: / { lines[$(NF - 1)] = lines[$(NF - 1)] " " NR }
         END { for (label in lines) print lines[label] }' "$programs/$1.c" | sort
}

reported_lines() {
    awk -F '[.]c:' '/^oriel: check/ { n = 0 }
         /^ +rank / { line[++n] = $2 + 0 }
         /^ +rule: / { low = n == 2 && line[2] < line[1] ? 2 : 1
                       print " " line[low] (n == 2 ? " " line[3 - low] : "") }' stderr | sort
}

# judge PROGRAM FLAVOR [MPIEXEC-FLAG]
judge() {
    run_ok mpiexec --check "${@:3}" -n 3 "./$1" right "$2"
    expect_not_in stderr 'oriel'
    run mpiexec --check "${@:3}" -n 3 "./$1" wrong "$2"
    expect_status 1
    expect_stderr "^mpiexec: the checker made $(expected_lines "$1" | wc -l) findings"
    ! $has_lines || expect_eq "$(reported_lines)" "$(expected_lines "$1")"
}

mpicc --check -O2 -c "$programs/mistakes_access.c"
mpicc --check mistakes_access.o -o mistakes_access
judge mistakes_access dynamic
judge mistakes_access create --lazy
judge mistakes_access shared
judge mistakes_access allocate
expect_stderr '^oriel: check: conflicting accesses to bytes 124\.\.127 of window "cells" on rank 1$'
expect_stderr 'to 511 of the bytes 3\.\.4083 of window "cells"'
expect_stderr 'rank 0: MPI_Rput at .* writes them$'
expect_stderr 'fix: .*waiting on its request completes it only at the origin'
expect_stderr 'fix: complete the MPI_Rget first, with MPI_Wait$'
expect_stderr 'updates them \(MPI_MAX on MPI_INT\)'

# Such a program also runs unchecked.
run_ok mpiexec -n 3 ./mistakes_access wrong allocate
expect_not_in stderr 'oriel'

mpicc --check "$programs/mistakes_epoch.c" -o mistakes_epoch
judge mistakes_epoch allocate
for headline in 'false assertion MPI_MODE_'{NOSTORE,NOPUT,NOPRECEDE,NOCHECK} \
    'unmatched assertion MPI_MODE_'{NOSUCCEED,NOCHECK} 'a window is locked and exposed at once' \
    {'a request','an epoch on window 1?[0-9]','window 1?[0-9]'}' is left open at MPI_Finalize'; do
    expect_stderr "^oriel: check: $headline"
done

mpicc --check "$programs/mistakes_order.c" -o mistakes_order
judge mistakes_order allocate

# Sections and tasks are followed only in gcc's OpenMP.
if [[ $(mpicc --version) != *clang* ]]; then
    mpicc --check -fopenmp -D_GNU_SOURCE "$programs/mistakes_thread.c" -o mistakes_thread
    OMP_WAIT_POLICY=passive judge mistakes_thread allocate
fi

# Without mpicc --check, and without the launcher.
build_program check_long
ORIEL_CHECK=on run_ok ./check_long
ORIEL_CHECK=on run_fails ./check_long wrong
expect_stderr 'conflicting accesses to bytes 0\.\.3 of window 1 on rank 0'
