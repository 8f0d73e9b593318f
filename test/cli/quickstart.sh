#!/usr/bin/env bash
# What quickstart does about missing packages and bad arguments, with a mock apt-get.
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"

cp "$SRCDIR/quickstart" .
mkdir mocks
printf '#!/bin/sh\nexec "$@"\n' >mocks/sudo
printf '#!/bin/sh\necho "$*" >>apt.log\nexit 100\n' >mocks/apt-get
chmod +x mocks/*
export PATH=$PWD/mocks:$PATH PKG_CONFIG_LIBDIR=$PWD/mocks PKG_CONFIG_PATH=''
unset PREFIX

run_fails ./quickstart
expect_in apt.log ' install .*libhwloc-dev'
expect_not_in apt.log ' check'
expect_stderr 'install these packages.* libhwloc-dev'

run_fails ./quickstart check
expect_in apt.log ' install .* check'

run_fails ./quickstart chekc
expect_stderr "unknown argument 'chekc'"
PREFIX='/a b' run_fails ./quickstart
expect_stderr "cannot install in '/a b'"
PREFIX=relative run_fails ./quickstart
expect_stderr 'must be an absolute path'
run_fails ./quickstart --enable-werror check
expect_stderr "'check' must be the first"

# Each installation goes where it was asked to, and its oriel.pc says so. The build is a mock.
printf 'Name: hwloc\nDescription:\nVersion: 2\n' >mocks/hwloc.pc
touch Makefile.in
printf '#!/bin/sh\n' >configure
mkdir test
cp configure test/run
chmod +x configure test/run
cat >build/Makefile <<'END'
all clean: ; true
oriel.pc: ; echo $(prefix) >$@
install: oriel.pc ; cp oriel.pc $(prefix)
END
CC=true run_ok ./quickstart check --prefix="$PWD/first"
expect_eq "$(<first)" "$PWD/first"
CC=true PREFIX=$PWD/second run_ok ./quickstart check
expect_eq "$(<second)" "$PWD/second"
