#!/usr/bin/env bash
# CMake's FindMPI finds Oriel on PATH, for C and C++.
# test-not-with: -fsanitize
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

require cmake c++
cp "$SRCDIR/test/cli/programs/put_ring.c" ring.c
cp ring.c ring.cpp
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.10)
project(ring C CXX)
find_package(MPI 5.0 REQUIRED)
add_executable(ring_c ring.c)
target_link_libraries(ring_c MPI::MPI_C)
add_executable(ring_cxx ring.cpp)
target_link_libraries(ring_cxx MPI::MPI_CXX)
END

run_ok cmake -B out .
expect_eq "$(sed -n 's/^MPIEXEC_EXECUTABLE:FILEPATH=//p' out/CMakeCache.txt)" "$BINDIR/mpiexec"
run_ok cmake --build out
for program in ring_c ring_cxx; do
    run_ok mpiexec -n 2 "out/$program"
    expect_stdout '^ring of 2 on Oriel'
done
