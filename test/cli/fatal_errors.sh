#!/usr/bin/env bash
# The default error handler names the call, the cause and the class, and ends the job.
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

build_program object_mistake
run_ok mpiexec -n 2 ./object_mistake

run mpiexec -n 1 ./object_mistake named
expect_status 11
expect_eq "$(head -n 2 stderr)" \
    'oriel: rank 0: MPI_Cartdim_get: communicator "rows" has no Cartesian topology [MPI_ERR_TOPOLOGY]
       use the communicator that MPI_Cart_create returned'

while read -r mistake message; do
    run_fails mpiexec -n 2 ./object_mistake "$mistake" </dev/null
    expect_stderr "$message"
done <<'END'
unnamed   MPI_Cartdim_get: communicator 1 has no
null      MPI_Comm_size: the communicator is MPI_COMM_NULL \[MPI_ERR_COMM\]
freed     the communicator has been freed
confused  the handle given as the communicator is that of some group
foreign   0x44000000 is not a valid communicator
own       raised an error on MPI_COMM_WORLD: the mesh is torn \[error code 16384\]
early     ^oriel: MPI_Comm_rank: called before MPI_Init
late      MPI_Barrier: called after MPI_Finalize
END
