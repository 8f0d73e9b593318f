#!/usr/bin/env bash
# Meson's dependency('mpi') finds Oriel on PATH.
# test-not-with: -fsanitize
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

require meson ninja
cp "$SRCDIR/test/cli/programs/put_ring.c" ring.c
cat >meson.build <<'END'
project('ring', 'c')
executable('ring', 'ring.c', dependencies: dependency('mpi', language: 'c'))
END

# Meson prefers an installed Open MPI's pkg-config file to any wrapper on PATH.
PKG_CONFIG_LIBDIR=$PWD run_ok meson setup out
run_ok ninja -C out
run_ok mpiexec -n 2 out/ring
expect_stdout '^ring of 2 on Oriel'
