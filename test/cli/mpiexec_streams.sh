#!/usr/bin/env bash
# Input reaches rank 0, and output arrives whole, in time, and in lines that never mix.
# shellcheck disable=SC2016 # The ranks expand these.
# shellcheck source=test/cli/jobs.bash
. "$SRCDIR/test/cli/jobs.bash"

build_program fate

# With a pipe or a terminal as input, an unfinished line of rank 0 would have a deadline.
exec </dev/null

run_ok mpiexec -n 3 -l cat <<<input
expect_eq "$(<stdout)" '[0] input'

run_ok mpiexec -n 2 --tag-output sh -c 'printf "a\n\nb"; echo c >&2'
expect_eq "$(sort stdout | xargs)" '[0] [0] a [0] b [1] [1] a [1] b'
expect_eq "$(sort stderr | xargs)" '[0] c [1] c'

run_ok mpiexec -n 4 sh -c 'printf "$ORIEL_RANK"; sleep 0.1; echo "$ORIEL_RANK"'
expect_eq "$(sort stdout | xargs)" '00 11 22 33'

# Lines longer than a pipe holds, from so many ranks that they need several relays.
line='head -c 200000 /dev/zero | tr "\0" "$((ORIEL_RANK % 10))"; echo'
limited -n 24 mpiexec -n 20 sh -c "$line" 2>&1 | cat >lines
expect_eq "$(tr -s 0-9 <lines | sort | tr -d '\n')" 00112233445566778899
expect_eq "$(wc -c <lines)" $((20 * 200001))

run_ok mpiexec cat "$BINDIR/mpiexec" : true
cmp stdout "$BINDIR/mpiexec"

# A reader that is slower than the job loses nothing, and one that leaves ends the job quietly.
expect_eq "$(mpiexec -n 2 seq 15000 | { sleep 1.2 && wc -l; })" 30000
for ranks in 1 2; do
    run bash -o pipefail -c "mpiexec -n $ranks yes | head -n 1"
    expect_status 141
    expect_eq "$(cat stdout stderr)" y
done

run_fails sh -c 'mpiexec -n 2 echo text >/dev/full'
expect_stderr "cannot write the ranks' output: No space left"

mpiexec -n 2 ./fate <&- >&- 2>&-
./fate <&- >&- 2>&-
mpiexec -n 2 sh -c './fate <&- >&- 2>&-'

# A prompt appears although its line is unfinished.
mkfifo answers
exec 3<>answers
mpiexec sh -c 'printf "name? "; read -r name; echo "hello $name"' : true <answers >dialogue &
eventually grep -sq 'name? ' dialogue
echo you >&3
wait $!
expect_eq "$(<dialogue)" 'name? hello you'

require script
script -qec true /dev/null || skip "there are no terminals"
cat >on-terminal <<'END'
test -t 1 && echo "output of $ORIEL_RANK is a terminal"
test -t 2 && echo "errors of $ORIEL_RANK go to a terminal"
test -t 0 && read -r word && echo "$ORIEL_RANK read $word"
exit 0
END
echo typed >&3
run_ok script -qec 'mpiexec -n 2 sh on-terminal' /dev/null <&3
expect_stdout 'output of 1 is a terminal'
expect_stdout 'errors of 1 go to a terminal'
expect_stdout '0 read typed'
echo typed >&3
run_ok script -qec 'mpiexec -n 2 sh on-terminal 2>errors' /dev/null <&3
expect_not_in stdout errors
