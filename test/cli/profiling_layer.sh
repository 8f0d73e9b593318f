#!/usr/bin/env bash
# A library that wraps MPI_ calls sees each of the program's calls once, and no others.
# test-not-with: -fsanitize
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

programs=$SRCDIR/test/cli/programs
seen='saw Init Comm_dup Comm_rank Win_allocate Rput Irecv Waitall Irecv Isend Test Wait'
seen+=' Win_free Comm_free Finalize'

expect_each_call_once() {
    run_ok mpiexec -n 2 "$@"
    expect_eq "$(<stdout)" "$seen"$'\n'"$seen"
}

mpicc -fPIC -c "$programs/counting_layer.c" "$programs/layered.c"
mpicc -shared counting_layer.o -o libcounting.so

mpicc layered.o counting_layer.o -o compiled_in
expect_each_call_once ./compiled_in

mpicc layered.o -L. -lcounting -Wl,-rpath,"$PWD" -o linked
expect_each_call_once ./linked

mpicc layered.o -o plain
expect_each_call_once env LD_PRELOAD="$PWD/libcounting.so" ./plain
