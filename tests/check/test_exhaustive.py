"""Trying every input: what it finds, what it reports, and what it refuses."""

import struct
from pathlib import Path

import pytest

FILE = Path(__file__).parent / "kernels/exhaustive.c"
SIXTEEN_BITS = ("--arg", "x=0..65535")
NEAR_ONE = ("--arg", "x=1..1.015625", "--exhaustive")  # 2^17 + 1 floats


def check(lockstep, reference, candidate, *options, status):
    return lockstep.check(FILE, "--ref", reference, "--cand", candidate, *options, status=status)


def inputs_tried(lockstep, function, *options):
    """With one ordinary case before them."""
    found = check(lockstep, function, function, "--exhaustive", "--cases", 1, *options, status=0)
    assert found["exhaustive"]
    return found["cases"] - 1


def bits(number):
    return struct.unpack("I", struct.pack("f", number))[0]


@pytest.mark.default_effort
def test_a_small_space_is_exhausted_unless_the_run_is_a_quick_one(lockstep):
    assert check(lockstep, "triple", "triple_by_adding", *SIXTEEN_BITS, status=0)["exhaustive"]
    quick = check(lockstep, "triple", "triple_but_one", *SIXTEEN_BITS, "--cases", 100, status=0)
    assert (quick["exhaustive"], quick["cases"]) == (False, 100)
    found = check(lockstep, "triple", "triple_but_one", *SIXTEEN_BITS, status=1)
    assert found["input"] == {"x": 54321}


@pytest.mark.parametrize(
    ("function", "args", "count"),
    [
        ("triple", ["x=0..5|3..9|20"], 11),
        ("triple", ["x=10..100 step 30"], 4),
        ("difference", ["a=-2..2", "b=a..2"], 5 + 4 + 3 + 2 + 1),
        ("hash", ["n=0..3", "bytes[n]=0..9"], 1111),
        ("same", ["x=1..1.0001"], bits(1.0001) - bits(1)),
        ("same", ["x=0..1 step 0.25"], 5),
        ("same", ["x=-3e-45..3e-45"], 6),
    ],
)
def test_each_input_of_the_domains_is_tried_once(lockstep, function, args, count):
    assert inputs_tried(lockstep, function, *(f"--arg={arg}" for arg in args)) == count


def test_every_pattern_of_a_float_counts_unless_it_must_be_finite(lockstep):
    lockstep.write("half.c", "int sign(const unsigned short *x) { return *x >> 15; }")
    options = ("half.c", "--arg", "f16 x[1]", "--exhaustive", "--cases", 1)
    assert lockstep.check(*options, status=0)["cases"] == 1 + 2**16
    ordinary = 2 * (1 + 14 * 1024 + 1)  # 0, and 2^-7 to 2^7
    assert lockstep.check(*options, "--finite", status=0)["cases"] == 1 + ordinary


@pytest.mark.parametrize(
    ("reference", "candidate", "args", "kind", "failing"),
    [
        ("triple", "triple_or_crash", ["x=54000..55000"], "crash", {"x": 54321}),
        (
            "difference",
            "difference_but_one",
            ["a=-200..0", "b=-300..a"],
            "value",
            {"a": -77, "b": -123},
        ),
        ("hash", "hash_but_one", ["n=0..2", "bytes[n]"], "value", {"bytes": [201, 77], "n": 2}),
        (
            "swap",
            "swap_but_one",
            ["given.high=0..300"],
            "value",
            {"given": {"low": 201, "high": 177}},
        ),
        (
            "spell",
            "spell_too_far",
            ["x=54000..55000", "out text[2]"],
            "out-of-bounds",
            {"x": 54321},
        ),
        ("spell", "spell_half", ["out text[2]"], "unwritten", {"x": 54321}),
    ],
)
def test_the_one_failing_input_is_found(lockstep, reference, candidate, args, kind, failing):
    options = ("--exhaustive", "--cases", 1, *(f"--arg={arg}" for arg in args))
    found = check(lockstep, reference, candidate, *options, status=1)
    assert (found["mismatches"][0]["kind"], found["input"]) == (kind, failing)


@pytest.mark.default_effort
def test_errno_counts_if_it_is_asked_for(lockstep):
    check(lockstep, "triple", "triple_or_errno", *SIXTEEN_BITS, status=0)
    found = check(lockstep, "triple", "triple_or_errno", *SIXTEEN_BITS, "--errno", status=1)
    assert found["input"] == {"x": 54321}


@pytest.mark.parametrize("jobs", [1, 3])
def test_any_number_of_cores_finds_the_first_failure(lockstep, jobs):
    options = ("--arg", "x=0..4194303", "--exhaustive", "--cases", 1, "--jobs", jobs)
    assert check(lockstep, "triple", "triple_but_two", *options, status=1)["input"] == {
        "x": 3000001
    }


def test_the_worst_input_is_reported_whether_it_passes_or_not(lockstep):
    passed = check(lockstep, "same", "nearly_same", *NEAR_ONE, "--ulp", 3, status=0)
    failed = check(lockstep, "same", "nearly_same", *NEAR_ONE, "--exact", status=1)
    for found in passed, failed:
        assert found["exhaustive"]
        assert (bits(found["worst"]["input"]["x"]), found["worst"]["ulp"]) == (0x3F812345, 3)
    assert failed["input"] == failed["worst"]["input"]
    check(lockstep, "same", "nearly_same", *NEAR_ONE, "--ulp", 2, "--cases", 1, status=1)


def test_without_a_tolerance_noise_passes_and_a_fault_among_it_does_not(lockstep):
    sound = check(lockstep, "square_less_one", "square_less_one_factored", *NEAR_ONE, status=0)
    assert sound["exhaustive"]
    assert sound["noise_cases"] > 10000
    options = (*NEAR_ONE, "--cases", 1)
    found = check(lockstep, "square_less_one", "square_less_one_but_one", *options, status=1)
    assert bits(found["input"]["x"]) == 0x3F800123


@pytest.mark.default_effort
def test_a_table_that_is_filled_once_is_no_state(lockstep):
    assert check(lockstep, "triple", "triple_by_table", *SIXTEEN_BITS, status=0)["exhaustive"]


@pytest.mark.default_effort
def test_a_branch_that_one_input_takes_is_not_called_unreached(lockstep):
    found = check(lockstep, "triple", "triple_by_branches", *SIXTEEN_BITS, status=0)
    (branch,) = found["unreached"]
    assert "return 0" in FILE.read_text().splitlines()[branch["line"] - 1]


def test_a_function_with_state_is_never_called_exhausted(lockstep):
    options = (*SIXTEEN_BITS, "--exhaustive", "--cases", 50)
    found = check(lockstep, "triple", "triple_counting", *options, status=0)
    assert not found["exhaustive"]
    assert "not every state" in found["warnings"][0]["message"]
    failed = check(lockstep, "triple", "triple_after_its_neighbour", *options, status=1)
    assert (failed["input"], failed["earlier_calls"]) == ({"x": 1001}, 1)


def test_running_out_of_time_is_no_complete_pass(lockstep):
    found = check(lockstep, "triple", "triple_by_adding", "--exhaustive", "--time", 0.05, status=0)
    assert not found["exhaustive"]
    assert "time ran out" in found["warnings"][0]["message"]


@pytest.mark.no_sanitize
def test_a_side_that_cannot_sweep_takes_the_inputs_as_cases(lockstep):
    lockstep.write("model.py", "def triple(x):\n    return 3 * x + (x == 321)\n")
    options = ("--exhaustive", "--cases", 1, "--python", "/usr/bin/python3")
    sides = ("py:model.py:triple", "triple", *options)
    assert check(lockstep, *sides, "--arg", "x=0..320", status=0)["exhaustive"]
    assert check(lockstep, *sides, "--arg", "x=0..999", status=1)["input"] == {"x": 321}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ((FILE, "--fn", "wide"), "more than 2^32 inputs"),
        ((FILE, "--fn", "hash"), "the size n has no domain"),
        ((FILE, "--fn", "hash", "--arg", "n=0..4"), "more than 2^32 inputs"),
        ((FILE, "--fn", "length"), "text is or holds a string"),
        ((FILE, "--fn", "triple", "--prepare", "triple_by_adding"), "--prepare leaves"),
        (("--ref", "exec:echo 1", "--cand", "exec:echo 1"), "a program has no inputs"),
    ],
)
def test_what_cannot_be_counted_is_refused(lockstep, options, words):
    assert words in lockstep.text("check", *options, "--exhaustive", status=2)
