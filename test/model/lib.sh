# shellcheck shell=bash
# Runs Spin over a model, and over that model with one step of its protocol removed.
# shellcheck source=test/cli/lib.sh
. "$SRCDIR/test/cli/lib.sh"
require spin

# A model takes the number of the step to leave out from the verifier's environment, so that it is
# compiled only once.
verify() {
    run env WITHOUT="$1" ./pan -n -w20
    expect_not_in stdout 'max search depth too small'
}

# check_model NAME STEP... names the steps in the order of the model's numbers, from 1.
check_model() {
    local model=$1 number=0 step
    shift
    cp "$SRCDIR/test/model/$model.pml" "$SRCDIR/test/model/without.pml" .
    run_ok spin -a "$model.pml"
    run_ok "${BUILD_CC##* }" -w -DSAFETY -DNOREDUCE -o pan pan.c
    verify 0
    expect_stdout 'errors: 0$'
    expect_not_in stdout 'Search not completed'
    for step; do
        verify $((++number))
        grep -q 'errors: 1$' stdout || fail "$model still holds without this step: $step"
    done
}
