"""Large sizes find the faults that lie there, and fail no code that is sound."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.default_effort
KERNELS = Path(__file__).parent / "kernels" / "ladder.c"


def check(lockstep, reference, candidate, *args, status):
    return lockstep.check(KERNELS, "--ref", reference, "--cand", candidate, *args, status=status)


def remarks(found):
    return "\n".join(note["text"] for note in found["notes"] if note["label"] == "ladder")


@pytest.mark.no_sanitize
def test_a_cheap_function_reaches_the_top(lockstep):
    assert check(lockstep, "total", "total_forwards", status=0)["largest"]["n"] > 2**22


@pytest.mark.no_sanitize
def test_a_sum_that_needs_the_top_and_a_saturating_fill_is_caught(lockstep):
    found = check(lockstep, "total", "total_in_30_bits", "--shrink-time", 0, status=1)
    assert "on the ladder of sizes" in found["summary"]


@pytest.mark.no_sanitize
def test_a_large_size_leaves_a_remainder_among_threads(lockstep):
    check(lockstep, "total", "total_in_thirds", "--shrink-time", 0, status=1)


@pytest.mark.no_sanitize
def test_two_sizes_climb_together(lockstep):
    args = ["--arg", "a[m*n]", "--arg", "out b[n*m]", "--shrink-time", 0]
    check(lockstep, "transpose", "transpose_in_tiles", *args, status=1)
    found = lockstep.check(KERNELS, "--fn", "transpose", *args, status=0)
    assert "with n large too" in remarks(found)


def test_a_size_past_two_powers_is_tried(lockstep):
    assert check(lockstep, "total", "total_after_a_buffer", status=1)["input"]["n"] == 2305


@pytest.mark.no_sanitize
def test_a_late_extreme_is_found_shrunk_and_shown_by_what_matters(lockstep):
    found = check(lockstep, "peak", "peak_in_16_bits", "--shrink-time", 300, status=1)
    assert found["input_text"] == "n = 65537, x = all 0 but [65536] = 1 (i16[65537])"
    assert "--arg 'n=0..1024'" in remarks(found)


def test_an_output_that_only_the_largest_cases_leave_unwritten_is_found(lockstep):
    args = ["--arg", "out y[n]", "--shrink-time", 0]
    found = check(lockstep, "copy", "copy_in_17_bits", *args, status=1)
    assert found["mismatches"][0]["kind"] == "unwritten"


def test_a_size_in_a_struct_climbs_too(lockstep):
    args = ["--arg", "row.bytes[row.width]", "--shrink-time", 0]
    assert "row.width = 6" in remarks(
        check(lockstep, "row_total", "row_total_in_16_bits", *args, status=1)
    )


def test_a_number_of_cases_runs_no_more_than_those(lockstep):
    found = check(lockstep, "total", "total_after_a_buffer", "--cases", 500, status=0)
    assert (found["cases"], found["largest"]) == (500, {"n": 1040})
    assert "unreached" not in found


def test_a_time_limit_climbs_as_well(lockstep):
    check(lockstep, "total", "total_after_a_buffer", "--time", 300, status=1)


def test_a_domain_bounds_the_ladder(lockstep):
    found = check(lockstep, "total", "total_after_a_buffer", "--arg", "n=0..2304", status=0)
    assert found["largest"] == {"n": 2304}


EXCUSED = {
    "the reference total_that_aborts crashed": ["total_that_aborts", "total"],
    "did not return in time": ["total", "total_that_stalls", "--timeout", 0.2],
    "overflowed the stack": ["total", "total_on_the_stack"],
    "the reference overflows an integer": ["energy_in_an_int", "energy"],
    "rounding noise alone": ["tenths", "tenths_in_double", "--arg", "x[n]=1..2", "--rtol", 1e-4],
}


@pytest.mark.parametrize("remark", EXCUSED)
def test_what_large_sizes_do_to_any_code_is_only_noted(lockstep, remark):
    assert remark in remarks(check(lockstep, *EXCUSED[remark], status=0))


def test_a_candidate_that_crashes_at_a_large_size_fails(lockstep):
    found = check(lockstep, "total", "total_that_aborts", "--shrink-time", 0, status=1)
    assert found["mismatches"][0]["kind"] == "crash"


def test_nothing_is_excused_at_sizes_that_a_domain_asks_for(lockstep):
    args = ["--arg", "n=0..70000", "--shrink-time", 0]
    check(lockstep, "energy_in_an_int", "energy", *args, status=1)
