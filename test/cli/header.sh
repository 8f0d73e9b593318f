#!/usr/bin/env bash
# mpi.h compiles without a warning in each dialect, and links from C++.
# test-not-with: -fsanitize
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

require "$(mpicxx -showme:command | cut -d' ' -f1)"
ring=$SRCDIR/test/cli/programs/put_ring.c
strict=(-Wall -Wextra -pedantic -Wundef -Werror)

for standard in c99 c11 c17; do
    run_ok mpicc -std=$standard "${strict[@]}" -Wstrict-prototypes -fsyntax-only "$ring"
done
for standard in c++98 c++11 c++17; do
    run_ok mpicxx -std=$standard "${strict[@]}" -fsyntax-only -x c++ "$ring"
done

cp "$ring" ring.cpp
run_ok mpicxx ring.cpp
run_ok mpiexec -n 2 ./a.out
expect_stdout '^ring of 2 on Oriel'
