#!/usr/bin/env bash
# The flags from pkg-config build a program that finds the library by its RUNPATH.
# test-not-with: -fsanitize
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

require pkg-config

# The file names the configured directories, while the test installation is staged below a root.
sed "s|^[a-z]*dir=|&$BUILDDIR/test-work/root|" \
    "$LIBDIR/pkgconfig/oriel.pc" >oriel.pc
export PKG_CONFIG_PATH=$PWD
expect_eq "mpicc: Oriel $(pkg-config --modversion oriel)" "$(mpicc -showme:version)"

read -ra flags < <(pkg-config --cflags --libs oriel)
read -ra compiler <<<"$BUILD_CC"
run_ok "${compiler[@]}" "$SRCDIR/test/cli/programs/put_ring.c" "${flags[@]}"
run_ok readelf -d a.out
expect_stdout '\(RUNPATH\)'
run_ok mpiexec -n 2 ./a.out
expect_stdout '^ring of 2 on Oriel'
