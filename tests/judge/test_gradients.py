"""Backward passes on the command line."""

import re

import pytest

ELEMENTWISE = """
#include <math.h>
#include <stddef.h>
void forward(float *y, const float *x, size_t n) { for (size_t i = 0; i < n; i++) y[i] = %s; }
void right(float *dx, const float *dy, const float *x, size_t n) {
    for (size_t i = 0; i < n; i++) dx[i] = dy[i] * (%s);
}
void wrong(float *dx, const float *dy, const float *x, size_t n) {
    right(dx, dy, x, n);
    dx[617] *= 1.01f;
}
"""
SINE = ("sinf(x[i])", "cosf(x[i])")
THOUSAND = ["f.c", "--fn=forward", "--arg=n=1000", "--arg=out y[n]", "--arg=x[n]=-1..1"]

SOFTMAX = """
// lockstep: --fn softmax --backward backward --arg 'n=1..64' --arg 'out y[n]' --arg 'x[n]=-8..8'
#include <math.h>
#include <stddef.h>
void softmax(float *y, const float *x, size_t n) {
    float total = 0;
    for (size_t i = 0; i < n; i++) total += y[i] = expf(x[i]);
    for (size_t i = 0; i < n; i++) y[i] /= total;
}
/* Subtracts the mean of dy, where its mean weighted by y belongs. */
void backward(float *dx, const float *dy, const float *y, size_t n) {
    float shared = 0;
    for (size_t i = 0; i < n; i++) shared += dy[i] / n;
    for (size_t i = 0; i < n; i++) dx[i] = y[i] * (dy[i] - shared);
}
"""


@pytest.mark.parametrize(
    "function",
    [SINE, ("x[i] * x[i]", "2 * x[i]"), ("x[i] > 0 ? x[i] : x[i] / 2", "x[i] > 0 ? 1 : .5f")],
)
def test_one_element_in_a_thousand_wrong_by_one_percent_is_named(lockstep, function):
    lockstep.write("f.c", ELEMENTWISE % function)
    (mismatch,) = lockstep.check(*THOUSAND, "--backward=wrong", status=1)["mismatches"]
    assert (mismatch["kind"], mismatch["at"], mismatch["index"]) == ("gradient", "grad_x", [617])


def test_a_pass_states_the_least_error_that_it_could_have_seen(lockstep):
    lockstep.write("f.c", ELEMENTWISE % SINE)
    check = lockstep.check(*THOUSAND, "--backward=right", "--cases=50", status=0)
    assert "of x agree" in str(check)
    assert 0 < check["least_visible_error"] < 0.01


def test_a_wrong_softmax_backward_passes_the_mean_loss_and_fails_the_default(lockstep):
    lockstep.write("softmax.c", SOFTMAX)
    lockstep.run("check", "softmax.c", "--loss", "mean", status=0)
    assert lockstep.check("softmax.c", status=1)["mismatches"][0]["kind"] == "gradient"


@pytest.mark.parametrize(
    ("reference", "candidate", "blamed"),
    [("right", "wrong", "candidate"), ("wrong", "right", "reference")],
)
def test_differences_say_which_of_two_backward_passes_is_wrong(
    lockstep, reference, candidate, blamed
):
    lockstep.write("f.c", ELEMENTWISE % SINE)
    sides = ["--ref-backward", reference, "--backward", candidate]
    text = lockstep.text("check", *THOUSAND, *sides, status=1)
    assert re.search(rf"x\[617\].*the {blamed}'s backward pass is wrong", text)


def test_two_sound_backward_passes_agree_and_can_be_recorded(lockstep):
    lockstep.write("f.c", ELEMENTWISE % SINE)
    few = [*THOUSAND, "--cases=20"]
    lockstep.run("check", *few, "--ref-backward=right", "--backward=right", "--record=g", status=0)
    lockstep.run("check", *few, "--ref=golden:g", "--backward=right", status=0)
    lockstep.run("check", *few, "--ref=golden:g", "--backward=wrong", status=1)


def test_a_tolerance_admits_an_approximate_backward_pass(lockstep):
    lockstep.write("f.c", ELEMENTWISE % SINE)
    lockstep.run("check", *THOUSAND, "--backward=wrong", "--rtol=0.02", "--cases=50", status=0)


def test_only_kinks_is_could_not_tell(lockstep):
    lockstep.write("f.c", ELEMENTWISE % ("fabsf(x[i])", "x[i] < 0 ? -1 : 1"))
    args = ["f.c", "--fn=forward", "--backward=right", "--arg=n=1..8", "--arg=out y[n]"]
    check = lockstep.check(*args, "--arg=x[n]=0", status=2)
    assert check["skipped"] == check["cases"]


def test_a_parameter_that_binds_to_nothing_lists_the_names_that_would(lockstep):
    lockstep.write("f.c", (ELEMENTWISE % SINE).replace("dy", "upstream"))
    text = lockstep.text("check", *THOUSAND, "--backward=right", status=2)
    assert "upstream" in text
    assert "dy" in text


def test_gradients_that_are_mistyped_or_ignored_do_not_pass(lockstep):
    lockstep.write("f.c", ELEMENTWISE % SINE)
    wrong = ["check", *THOUSAND, "--backward=wrong", "--cases=20"]
    assert "--grad X matches no" in lockstep.text(*wrong, "--grad=x", "--grad=X", status=2)
    assert "nothing was compared" in lockstep.text(*wrong, "--ignore=grad_*", status=2)


def test_a_sound_softmax_backward_passes_the_mean_loss(lockstep):
    lockstep.write("softmax.c", SOFTMAX.replace("dy[i] / n", "dy[i] * y[i]"))
    lockstep.run("check", "softmax.c", "--loss=mean", "--cases=3000", status=0)


def test_a_fused_multiply_add_in_a_backward_pass_is_no_mismatch(lockstep):
    file = lockstep.root / "tests/check/kernels/sound/gradient_layer_norm.c"
    lockstep.run("check", file, "--ref-backward=backward", status=0)


def test_an_output_need_not_be_declared(lockstep):
    sound = SOFTMAX.replace("dy[i] / n", "dy[i] * y[i]")
    lockstep.write("softmax.c", sound.replace("--arg 'out y[n]'", ""))
    lockstep.run("check", "softmax.c", status=0)
