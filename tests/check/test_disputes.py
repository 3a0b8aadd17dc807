"""Differences that many accept: the search goes on, explains them, and gives advice that holds."""

import math
from pathlib import Path

import pytest

PAIRS = Path(__file__).parent / "kernels/disputed.c"
ANY_ATOL = ["--atol"]
DISPUTES = {
    "relu": (["--finite"], "x holds a NaN"),
    "hypot": (["--finite"], "extreme inputs"),
    "bin": (["--finite"], "x holds a NaN"),
    "unit": (["--finite"], "singular points"),
    "slope": (["--finite"], "singular points"),
    "sinc": (["--arg", "x=-9..-1e-09|1e-09..9"], "x holds a 0"),
    "put": (ANY_ATOL, "results that are small"),
    "northing": (ANY_ATOL, "results that are small"),
    "geometric": (["--arg", "r=0.5005..0.9995"], "an end of the domain of r"),
    "root": (["--arg", "x=0..2*4"], "x is below 0"),
    "exp": (["--arg", "x=-20..64"], "x exceeds 64"),
    "sigmoid": (ANY_ATOL, "results that are small"),
    "variance": (ANY_ATOL, "results that are small"),
    "average": (["--finite"], "x holds a NaN"),
}


def check(lockstep, name, *args, status):
    return lockstep.check(PAIRS, "--filter", f"*{name}", "--cases", 400, *args, status=status)


def note(result, label):
    return "".join(n["text"] for n in result["notes"] if n["label"] == label)


def pair(lockstep, source, *args, status):
    lockstep.write("k.c", "#include <math.h>\n" + source)
    return lockstep.check("k.c", "--ref", "f", "--cand", "g", *args, status=status)


@pytest.mark.parametrize("name", DISPUTES)
def test_advice_holds_for_other_seeds_and_hides_no_fault(lockstep, name):
    start, words = DISPUTES[name]
    result = check(lockstep, name, status=1)
    advice = result["advice"]
    assert advice[: len(start)] == start and len(advice) <= 2
    assert words in note(result, "disputed")
    check(lockstep, name, *advice, "--seed", 1, status=0)
    assert "advice" not in check(lockstep, name, *advice, "-DFAULT", status=1)


# The test above takes every dispute through the sanitizers, and this one each kind of advice.
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=() if name in {"relu", "sinc", "put"} else pytest.mark.no_sanitize)
        for name in DISPUTES
    ],
)
def test_an_ordinary_failure_is_shown_in_place_of_a_disputed_one(lockstep, name):
    advice = check(lockstep, name, status=1)["advice"]
    result = check(lockstep, name, "-DFAULT", status=1)
    assert "advice" not in result and not note(result, "disputed")
    check(lockstep, name, "--replay", result["saved"], *advice, "-DFAULT", status=1)
    check(lockstep, name, "--replay", result["saved"], *advice, status=0)


def test_shrinking_does_not_slide_to_a_singular_point(lockstep):
    source = "float f(float x) { return 1 / x; } float g(float x) { return x ? 2 / x : 0; }"
    lockstep.write("x.json", '{"x": 7.25}')
    result = pair(lockstep, source, "--input", "x.json", "--mix", "constant:2", status=1)
    assert result["input"] == {"x": 1}


def test_a_gross_loss_gets_no_advice_and_is_shown_where_it_is_plain(lockstep):
    domains = ["--arg", "x=9000..10000|-1..1", "--arg", "n=2..999"]
    result = check(lockstep, "variance", *domains, status=1)
    assert "advice" not in result and max(result["input"]["x"]) >= 9000


def test_a_nan_that_is_not_the_cause_gets_no_advice(lockstep):
    source = """float f(float x, float y) { return x; }
                float g(float x, float y) { return x == 7.3125f ? 0 : x; }"""
    lockstep.write("x.json", '{"x": 7.3125, "y": "NaN"}')
    result = pair(lockstep, source, "--input", "x.json", status=1)
    assert "advice" not in result and result["input"] == {"x": 7.3125, "y": 0}


@pytest.mark.parametrize(
    ("reference", "candidate"),
    [
        ("1 / (1 + expf(-x))", "x < 0 ? f(x) : expf(x) / (1 + expf(x))"),
        ("fminf(fmaxf(x, -128), 127)", "x != x ? -128 : fmaxf(x, -128)"),
        ("1 / (1 + 1e4f * (x - 4) * (x - 4))", "x == 4 ? 0.5f : f(x)"),
        ("x == 4", "0"),
        ("sinf(x)", "sinf(x) * 1.0001f"),
    ],
)
def test_common_faults_are_ordinary(lockstep, reference, candidate):
    source = (
        f"float f(float x) {{ return {reference}; }} float g(float x) {{ return {candidate}; }}"
    )
    assert "advice" not in pair(lockstep, source, status=1)


def test_no_advice_overrules_a_stated_atol_or_follows_a_replay(lockstep):
    assert "advice" not in check(lockstep, "sigmoid", "--atol", 0, status=1)
    saved = check(lockstep, "relu", status=1)["saved"]
    assert "advice" not in check(lockstep, "relu", "--replay", saved, status=1)


def test_advice_that_leaves_most_cases_skipped_is_not_given(lockstep):
    source = "float f(float x) { return 1 / x; } float g(float x) { return x ? 1 / x : 0; }"
    assert "advice" in pair(lockstep, source, "--arg", "x=-1..1", status=1)
    assert "advice" not in pair(lockstep, source, "--arg", "x=0|0|0|0|0|1e-30..2e-30|-1", status=1)


LIMITED = """float f(float x) { return x; }
float g(float x) { return x == 0 || (fabsf(x) >= LOW && fabsf(x) <= HIGH) ? x : 7; }"""


@pytest.mark.parametrize(
    ("low", "high", "status"), [("0x1p-31", "0x1p31", 0), ("1e-9", "1e10", 1), ("0", "2e9", 1)]
)
def test_finite_inputs_fill_their_range_and_stay_in_it(lockstep, low, high, status):
    result = pair(lockstep, LIMITED, "--finite", f"-DLOW={low}", f"-DHIGH={high}", status=status)
    assert status == 0 or 2**-31 <= abs(result["input"]["x"]) <= 2**31


def test_finite_keeps_a_domain_of_tiny_numbers(lockstep):
    words = ["--finite", "--arg", "x=1e-22..1e-19", "-DLOW=0", "-DHIGH=5e-20"]
    assert math.isclose(pair(lockstep, LIMITED, *words, status=1)["input"]["x"], 1e-19, rel_tol=0.5)


def test_finite_covers_recorded_cases(lockstep):
    lockstep.write("x.jsonl", '{"x": "inf"}\n{"x": 2}\n')
    words = ["--input", "x.jsonl", "--mix", "constant:2", "-DLOW=0", "-DHIGH=1e10"]
    assert pair(lockstep, LIMITED, *words, status=1)["advice"] == ["--finite"]
    result = pair(lockstep, LIMITED, *words, "--finite", status=0)
    assert "1 recorded case" in note(result, "finite")
    assert "--finite leaves it out" in note(result, "not run")


def test_finite_covers_goldens(lockstep):
    lockstep.write("k.c", "#include <math.h>\n" + LIMITED)
    words = ["k.c", "-DLOW=0", "--name", "k"]
    lockstep.run("check", *words, "-DHIGH=0", "--fn", "f", "--record", "goldens", status=0)
    words += ["--ref", "golden:goldens", "--cand", "g"]
    assert lockstep.check(*words, "-DHIGH=1e10", status=1)["advice"] == ["--finite"]
    lockstep.check(*words, "-DHIGH=1e10", "--finite", status=0)
    assert "advice" not in lockstep.check(*words, "-DHIGH=10", status=1)


def test_finite_still_compares_an_infinity_that_the_reference_means(lockstep):
    source = """float f(float x) { return x < -3 ? -INFINITY : x; }
                float g(float x) { return x < -3 ? -1e30f : x; }"""
    pair(lockstep, source, "--finite", status=1)
