"""OpenMP code with other teams of threads, and calls from several threads at once."""

import os
from pathlib import Path

import pytest

KERNELS = Path(__file__).parent / "kernels"
TWO_THREADS = {**os.environ, "OMP_NUM_THREADS": "2"}


def with_openmp(lockstep, *options, status):
    builds = ("--ref-cc", "cc -O0 -fopenmp", "--cand-cc", "cc -O2 -fopenmp", "--cases", 60)
    return lockstep.text(
        "check", KERNELS / "teams.c", *builds, *options, status=status, env=TWO_THREADS
    )


@pytest.mark.parametrize(
    ("candidate", "words"),
    [
        ("spares_first_thread", "with one OpenMP thread"),
        ("pairs_threads", "with three OpenMP threads"),
        ("trusts_request", "fewer threads than were asked for"),
    ],
)
def test_a_fault_names_its_team(lockstep, candidate, words):
    assert words in with_openmp(lockstep, "--ref", "serial", "--cand", candidate, status=1)


def test_sound_openmp_code_passes(lockstep):
    with_openmp(lockstep, "--ref", "serial", "--cand", "sound", status=0)
    with_openmp(lockstep, "--fn", "with_team_size", status=0)
    serial = (
        "float total(const float *x, unsigned long n) { return n ? *x + total(x + 1, n - 1) : 0; }"
    )
    lockstep.write("serial.c", serial)
    options = ("--ref", "serial.c:total", "--ref-cc", "cc", "--cand", "total")
    with_openmp(lockstep, *options, status=0)


def race(lockstep, candidate, *options, status):
    sides = ("--ref", "on_stack", "--cand", candidate)
    return lockstep.check(KERNELS / "races.c", *sides, *options, status=status)


@pytest.mark.parametrize(
    "candidate", ["in_static", "in_wiped_static", "with_shared_pointer", "with_early_flag"]
)
def test_a_race_is_caught_with_threads_alone(lockstep, candidate):
    race(lockstep, candidate, "--cases", 50, status=0)
    found = race(lockstep, candidate, "--threads", 2, "--shrink-time", 0.5, status=1)
    assert found["mismatches"][0]["kind"] == "race"


def test_a_race_that_changes_the_floats_of_another_call_is_reported(lockstep):
    sides = ("--ref", "reverse", "--cand", "reverse_in_static", "--arg", "out y[n]")
    options = (KERNELS / "races.c", *sides, "--threads", 4, "--shrink-time", 0.5)
    assert lockstep.check(*options, status=1)["mismatches"][0]["kind"] == "race"
    lockstep.check(KERNELS / "races.c", *sides, "--cases", 100, "--record", "gold", status=0)
    found = lockstep.check(*options, "--ref", "golden:gold", "--out", "other", status=1)
    assert found["mismatches"][0]["kind"] == "race"


def test_a_race_is_saved_with_its_other_call(lockstep):
    options = ("--threads", 3, "--arg", "n=200..300", "--shrink-time", 0)
    found = race(lockstep, "in_static", *options, status=1)
    assert found["earlier_calls"] >= 1
    again = race(lockstep, "in_static", *options, "--replay", found["saved"], status=1)
    assert again["mismatches"][0]["kind"] == "race"


@pytest.mark.parametrize("candidate", ["under_lock", "in_thread_local", "on_heap"])
def test_code_that_is_safe_for_threads_passes(lockstep, candidate):
    assert race(lockstep, candidate, "--threads", 3, "--cases", 12, status=0)["warnings"] == []


def test_results_that_follow_from_the_order_of_calls_are_no_race(lockstep):
    options = ("--fn", "ticket", "--threads", 2, "--cases", 50)
    found = lockstep.check(KERNELS / "races.c", *options, status=0)
    assert [warning["kind"] for warning in found["warnings"]] == ["not-compared"]


def test_what_cannot_run_in_threads_is_refused(lockstep):
    many = ("check", KERNELS / "races.c", "--fn", "ticket", "--threads", 65)
    assert "at most 64" in lockstep.text(*many, status=2)
    programs = ("check", "--ref", "exec:echo 1", "--cand", "exec:echo 1", "--threads", 2)
    assert "only one compiled function" in lockstep.text(*programs, status=2)
