"""Guided cases, positions and bulk, and what a report says of them."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.default_effort
KERNELS = Path(__file__).parent / "kernels" / "guided.c"
COMPILERS = ["gcc -O2", pytest.param("clang -O2", marks=pytest.mark.no_sanitize)]


def check(lockstep, reference, candidate, *args, status):
    return lockstep.check(KERNELS, "--ref", reference, "--cand", candidate, *args, status=status)


def notes(found):
    return {note["label"]: note["text"] for note in found["notes"]}


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_header_is_solved_one_comparison_after_another(lockstep, compiler):
    found = check(lockstep, "length", "length_but_for_a_header", "--cand-cc", compiler, status=1)
    assert bytes(found["input"]["p"]) == b"RIFF\xbe\xef\x4d\0\0\0\0\0"
    assert "guided" in found["summary"]


def test_the_reference_guides_too(lockstep):
    found = check(lockstep, "mix_but_for_a_sum", "mix", status=1)["input"]
    assert (found["a"] + found["b"]) % 2**32 == 0x5EED1E55


def test_a_keyword_is_found(lockstep):
    found = check(lockstep, "size", "size_but_for_a_keyword", status=1)
    assert found["input"] == {"word": "volatile"}


def test_guided_cases_stay_within_the_domains(lockstep):
    domains = ["--arg", "a=0..0x5eed1e54 step 2", "--arg", "b=0..a step 2"]
    assert check(lockstep, "mix", "mix_but_for_a_sum", *domains, status=0)["cases"] > 2000


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_pass_names_the_branches_that_no_case_took(lockstep, compiler):
    found = check(lockstep, "mix", "mix_with_a_dead_branch", "--cand-cc", compiler, status=0)
    lines = KERNELS.read_text().splitlines()
    (branch,) = found["unreached"]
    assert Path(branch["file"]) == KERNELS
    assert "No square" in lines[branch["line"] - 1]


def test_the_same_seed_does_the_same_work(lockstep):
    first, second = (check(lockstep, "mix", "mix_with_a_dead_branch", status=0) for _ in range(2))
    assert first["deep_cases"] == second["deep_cases"]
    assert first["cases"] == 1000 + sum(first["deep_cases"].values())


def test_a_side_without_source_is_searched_blind(lockstep):
    source = lockstep.write("own.c", "int own(int x) { return x < 0 ? -x : x; }\n")
    args = ["--ref", "own", "--cand", "libc.so.6:abs", "--arg", "x=-99999..99999"]
    found = lockstep.check(source, *args, status=0)
    assert "libc.so.6:abs" in notes(found)["guidance"]
    assert "blind" in notes(found)["guidance"]
    assert "unreached" not in found


def test_a_product_just_below_a_power_of_2_is_tried(lockstep):
    args = ["twice_product", "twice_product_without_carry", "--arg", "limbs[2]"]
    check(lockstep, *args, "--cases", 1000, status=0)
    check(lockstep, *args, "--shrink-time", 0, status=1)


def test_a_whole_block_of_a_special_value_is_tried(lockstep):
    args = [
        "largest",
        "largest_but_after_a_masked_block",
        "--arg",
        "x[n]=-inf..9",
        "--xfail",
        "known",
    ]
    assert check(lockstep, *args, "--shrink-time", 0, status=0)["verdict"] == "xfail"


def test_a_rare_rounding_step_is_met_in_bulk(lockstep):
    domains = ["--arg", "out y[n]", "--arg", "p=3..2147483647", "--arg", "a[n]=0..p-1"]
    assert check(lockstep, "multiply", "multiply_in_32_bits", *domains, status=1)["input"]["n"] == 1


def test_an_alignment_fault_gives_the_address(lockstep):
    found = check(lockstep, "first", "first_if_aligned", status=1)
    assert notes(found)["addresses"] == "x = 4 modulo 64"


def test_sizes_cover_negative_values(lockstep):
    args = ["--arg", "by=-3..3", "--arg", "x[abs(by)]"]
    found = check(lockstep, "step", "step_but_backwards", *args, status=1)
    assert notes(found)["sizes"] == "fails for by = -2; passes for by = -3, -1..3"
