#!/usr/bin/env bash
# Autoconf's AX_MPI finds Oriel on PATH.
# test-not-with: -fsanitize
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

require aclocal autoconf
[[ -f $(aclocal --print-ac-dir)/ax_mpi.m4 ]] || skip "autoconf-archive is not installed"
cp "$SRCDIR/test/cli/programs/put_ring.c" ring.c
cat >configure.ac <<'END'
AC_INIT([ring], [1])
AC_PROG_CC
AX_MPI([], [AC_MSG_ERROR([no MPI])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
END
printf 'ring:\n\t@MPICC@ ring.c @MPILIBS@ -o ring\n' >Makefile.in

run_ok aclocal
run_ok autoconf
run_ok ./configure
run_ok make
run_ok mpiexec -n 2 ./ring
expect_stdout '^ring of 2 on Oriel'
