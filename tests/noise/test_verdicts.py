"""What the model of rounding error makes of real code, with no tolerance given."""

import subprocess
import sys
from pathlib import Path

import pytest

REWRITES = Path(__file__).parent / "kernels/rewrites.c"
ARGS = {
    "force": ["r=3e-10..1e-9"],
    "product": ["out y[3]", "a[2]=-9..9", "b[2]=-9..9"],
    "butterfly": ["out y[2]", "x[2]"],
    "rotary": ["half=1..8", "position=0..4095", "out y[2*half]"],
    "annuity": ["rate=1e-5..0.3", "n=1..360"],
    "snap": ["x=-100..100"],
    "midpoint": [],
    "pole": ["a=-9..-1|1..9", "b=-9..-1|1..9"],
    "sum": ["n=1..300", "x[n]=-9..9"],
}


def sides(name, kind, args=None):
    options = [f"--arg={arg}" for arg in args or ARGS[name]]
    finite = ["--finite"] if name == "butterfly" else []
    return [REWRITES, "--ref", name, "--cand", f"{name}_{kind}", "--seed=1", *options, *finite]


def scalars(lockstep, reference, candidate, *options, status, dtype="double"):
    source = f"#include <math.h>\n{dtype} f({dtype} x) {{ return {reference}; }}\n"
    lockstep.write("k.c", source + f"{dtype} g({dtype} x) {{ return {candidate}; }}\n")
    return lockstep.check("k.c", "--ref=f", "--cand=g", "--seed=1", *options, status=status)


def warnings(check):
    return [warning["kind"] for warning in check["warnings"]]


@pytest.mark.parametrize("name", ARGS)
def test_a_sound_rewrite_passes_and_its_faulty_twin_fails(lockstep, name):
    assert warnings(lockstep.check(*sides(name, "sound"), status=0)) == []
    lockstep.check(*sides(name, "faulty"), "--shrink-time=0", status=1)


@pytest.mark.parametrize("name", ["force", "product", "rotary", "snap", "midpoint", "sum"])
def test_a_recording_gives_the_same_two_verdicts(lockstep, name):
    lockstep.run("check", *sides(name, "sound"), "--record=goldens", status=0)
    for kind, status in (("sound", 0), ("faulty", 1)):
        lockstep.check(REWRITES, "--ref=golden:goldens", f"--cand={name}_{kind}", status=status)


def test_a_recording_is_smaller_than_its_floats_and_their_bounds(lockstep):
    args = ["half=64", "position=0..4095", "out y[2*half]"]
    lockstep.run("check", *sides("rotary", "sound", args), "--cases=200", "--record=g", status=0)
    (file,) = (lockstep.folder / "g").iterdir()
    assert file.stat().st_size < 200 * 128 * 8


def test_a_float_sum_of_a_million_elements_is_sound(lockstep):
    args = ["n=1048576", "x[n]=0.1..0.2"]
    check = lockstep.check(*sides("sum", "sound", args), "--cases=4", status=0)
    assert check["noise_cases"] > 0


def test_tiny_errors_fail_unless_a_tolerance_is_stated(lockstep):
    logarithms = ("log1p(x)", "log(1 + x)", "--arg=x=0..1")
    scalars(lockstep, *logarithms, status=1)
    for stated in ("--atol=1e-8", "--rtol=1e-6"):
        assert warnings(scalars(lockstep, *logarithms, stated, status=0)) == []


def test_an_f64_that_passes_far_beyond_its_noise_gets_a_warning(lockstep):
    coarse = ("x / 3", "(float)(x / 3)", "--arg=x=1..9")
    assert warnings(scalars(lockstep, *coarse, status=0)) == ["beyond-noise"]
    assert warnings(scalars(lockstep, *coarse, "--rtol=1e-6", status=0)) == []


def test_an_f64_whose_reference_is_as_noisy_gets_none(lockstep):
    check = scalars(lockstep, "exp(x) - 1", "expm1(x)", "--arg=x=1e-9..1e-6", status=0)
    assert check["noise_cases"] == 0 and warnings(check) == []


def test_a_pass_counts_what_it_excused_and_claims_no_error_of_zero(lockstep):
    check = scalars(lockstep, "x", "isinf(x) ? NAN : x", status=0)
    assert check["excused"] > 0
    text = lockstep.text("check", "k.c", "--ref=f", "--cand=g", "--seed=1", status=0)
    assert f"{check['excused']} elements differ but prove nothing" in text
    assert "largest error 0" not in text


SHUFFLED = """
// lockstep: --ref f --cand g --arg n=8..64 --arg 'x[n]=-9..9' --arg 'out y[1]' --cases 200
#include <x86intrin.h>
void f(float *y, const float *x, int n) { *y = 0; for (int i = 0; i < n; i++) *y += x[i]; }
/* Starts wherever the clock says, as threads that race to add do. */
void g(float *y, const float *x, int n) {
    int start = __rdtsc() % 1021;
    *y = 0;
    for (int i = 0; i < n; i++) *y += x[(start + i) % n];
    *y += (start % 7) * DRIFT;
}
"""


@pytest.mark.parametrize(
    ("options", "status"),
    [
        (["-DDRIFT=0"], 0),
        (["-DDRIFT=1e-3f"], 1),
        (["-DDRIFT=1e-3f", "--atol=0.1"], 0),
        (["-DDRIFT=0", "--exact"], 1),
    ],
)
def test_repeats_may_differ_within_noise_or_the_tolerance(lockstep, options, status):
    lockstep.check(lockstep.write("k.c", SHUFFLED), *options, status=status)


GRADIENTS = """
#include <math.h>
float length(float x) { return sqrtf(x * x); }
float guarded(float dret, float x) { return x < 0 ? -dret : dret; }
float divided(float dret, float x) { return dret * x / fabsf(x); }
float tiny(float x) { return 1e-12f * x * x; }
float tiny_right(float dret, float x) { return 2e-12f * x * dret; }
float tiny_wrong(float dret, float x) { return 1e-12f * x * dret; }
float tiny_coarse(float dret, float x) { volatile float big = 8192 * x, t = x + big; return 2e-12f * (t - big) * dret; }
"""


def backward(lockstep, forward, *options, status):
    lockstep.write("k.c", GRADIENTS)
    domain = "--arg=x=-9..-1|0|1..9"
    return lockstep.check("k.c", "--fn", forward, domain, "--seed=1", *options, status=status)


def test_a_nan_gradient_of_a_finite_output_is_no_kink(lockstep):
    backward(lockstep, "length", "--backward=guarded", status=0)
    check = backward(lockstep, "length", "--backward=divided", status=1)
    assert check["input"] == {"x": 0}
    assert "nan" in check["mismatches"][0]["message"]


def test_a_gradient_has_no_floor_either(lockstep):
    backward(lockstep, "tiny", "--backward=tiny_right", status=0)
    backward(lockstep, "tiny", "--backward=tiny_wrong", status=1)


def test_a_noisy_backward_pass_does_not_excuse_itself(lockstep):
    backward(lockstep, "tiny", "--ref-backward=tiny_right", "--backward=tiny_coarse", status=1)


def test_the_benchmark_counts_a_pair_only_if_both_verdicts_are_right(lockstep):
    source = "// lockstep: --ref f --cand g --arg x=1..2\nfloat f(float x) { return x / 3; }\n"
    for name, twin in (("caught", "0.3f"), ("missed", "(1 / 3.0f)")):
        for kind, factor in (("sound", "(1 / 3.0f)"), ("faulty", twin)):
            lockstep.write(
                f"{kind}/{name}.c", source + f"float g(float x) {{ return x * {factor}; }}"
            )
    command = [sys.executable, lockstep.root / "bench/pairs.py", lockstep.folder]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "missed, seed 0, faulty" in printed and "1 of 2 pairs (50%)" in printed
