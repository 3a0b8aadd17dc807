"""A wrong guess about a contract is corrected by advice, and a fault is not."""

from pathlib import Path

import pytest

FILE = Path(__file__).parent / "guesses" / "kernels" / "guesses.c"


def check(lockstep, name, *words, status):
    sides = ["--ref", name, "--cand", f"{name}_fast"]
    return lockstep.check(FILE, *sides, "--cases", 200, *words, status=status)


@pytest.mark.parametrize(
    ("name", "status", "arg"),
    [
        ("dot", 1, "result[1]"),
        ("pairs", 2, "x[2*n]"),
        ("blur", 2, "x[n+3] at 2"),
        ("square", 2, "x[n*n]"),
        ("blocks", 2, "n step 8"),
        ("asserts", 2, "n=32..1040 step 32"),
        ("first", 2, "n=1..1040"),
        ("points", 2, "p[n]"),
        ("twice", 1, "y[n] align 16"),
    ],
)
def test_the_advice_is_the_exact_contract(lockstep, name, status, arg):
    advice = check(lockstep, name, status=status)["advice"]
    assert advice == ["--arg", arg]
    check(lockstep, name, *advice, status=0)


def test_an_over_read_by_the_candidate_alone_is_no_contract(lockstep):
    assert "advice" not in check(lockstep, "copy", status=1)


def test_a_fault_behind_a_wrong_guess_gets_the_correction_but_no_advice(lockstep):
    words = [FILE, "--ref", "dot", "--cand", "dot_fast", "-D", "FAULT"]
    text = lockstep.text("check", *words, status=1)
    assert "the search still fails with --arg 'result[1]'" in text
    assert "whole search passes" not in text


def test_the_room_behind_an_aligned_buffer_is_not_taken_for_a_length(lockstep):
    assert check(lockstep, "pairs", "--align", 32, status=2)["advice"] == ["--arg", "x[2*n]"]
    assert check(lockstep, "first", "--align", 32, status=2)["advice"] == ["--arg", "n=1..1040"]
