#!/usr/bin/env bash
# The options of mpicc and mpicxx, and the programs that they make.
# test-not-with: -fsanitize
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

unset {ORIEL,MPICH,OMPI}_{CC,CXX}
ring=$SRCDIR/test/cli/programs/put_ring.c

for wrapper in mpicc mpicxx; do
    for dashes in - --; do
        run_ok "$wrapper" "${dashes}show"
        expect_stdout ' -I.* -L.* -lmpi_abi$'
        run_ok "$wrapper" "${dashes}showme:compile"
        expect_stdout '^-I[^ ]'
        expect_not_in stdout mpi_abi
        run_ok "$wrapper" "${dashes}showme:link"
        expect_stdout '^-L.* -lmpi_abi$'
        run_ok "$wrapper" "${dashes}showme:version"
        expect_stdout "^$wrapper: Oriel [0-9]+\.[0-9]+\.[0-9]+$"
    done
done
run_fails mpicc -showme:nonsense
expect_stderr 'unknown query -showme:nonsense'
run_fails mpicc
expect_stderr 'no input files'

# Link flags appear only when the compiler will link.
for flag in -c -S -E -M -MM -fsyntax-only; do
    run_ok mpicc -show "$flag" a.c
    expect_not_in stdout mpi_abi
done
run_ok mpicc -v
run_ok mpicc -I . -v
for arguments in 'a.c -Xlinker -E' 'a.c -o -c' '-shared -Wl,a.o -o a.so' --link-info; do
    # shellcheck disable=SC2086 # Several words.
    run_ok mpicc -cc=echo $arguments
    expect_stdout mpi_abi
done

# The language named for the inputs does not apply to the checker's library.
run_ok mpicc --check -x c - <"$ring"

# The choice of compiler.
expect_eq "$(ORIEL_CC='one two' MPICH_CC=other mpicc -showme:command)" 'one two'
expect_eq "$(MPICH_CC=other mpicc -showme:command)" other
expect_eq "$(OMPI_CXX=other mpicxx -showme:command)" other
ORIEL_CC=other run_ok mpicc -cc=chosen -show
expect_stdout '^chosen -I'
ORIEL_CC=no-such-compiler run_fails mpicc a.c
expect_stderr "cannot find the compiler 'no-such-compiler'"
ORIEL_CC=$BINDIR/mpicc run_fails mpicc a.c
expect_stderr 'is an MPI wrapper'

# Arguments arrive unchanged, both directly and through the command that -show prints.
printf '#!/bin/sh\nshift\nprintf "<%%s>" "$@"\n' >print-arguments
chmod +x print-arguments
# shellcheck disable=SC2016 # They must stay unexpanded.
awkward=(-c 'a b.c' '-DTEXT="x y"' '' '*' "it's" '$(id)' '`id`' "back\\" '-Iin clude' $'new\nline\n')
expected=$(printf '<%s>' "${awkward[@]}")
expect_eq "$(mpicc -cc=./print-arguments "${awkward[@]}")" "$expected"
cp print-arguments 'print arguments'
expect_eq "$(ORIEL_CC='./print arguments' mpicc "${awkward[@]}")" "$expected"
expect_eq "$(sh -c "$(mpicc -show -cc=./print-arguments "${awkward[@]}")")" "$expected"

# A program finds the library through a RUNPATH, which LD_LIBRARY_PATH can override.
run_ok mpicc "$ring"
run_ok readelf -d a.out
expect_stdout 'NEEDED.*\[libmpi_abi\.so\.1\]'
expect_stdout '\(RUNPATH\)'
expect_not_in stdout '\(RPATH\)'
run_ok mpiexec -n 3 ./a.out
expect_stdout '^ring of 3 on Oriel'

# An installation works after a move, and through a link to the wrapper.
cp -R "$BUILDDIR/test-work/root" 'moved here'
ln -s "$PWD/moved here${BINDIR#"$BUILDDIR/test-work/root"}/mpicc" linked-mpicc
run_ok ./linked-mpicc "$ring"
run_ok ldd a.out
expect_stdout 'libmpi_abi.so.1 => .*/moved here/'
