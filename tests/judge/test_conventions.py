"""Assembly that breaks the calling convention is named for it, and compiled code never is."""

import platform
from pathlib import Path

import pytest

KERNELS = Path(__file__).parent / "kernels"
pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="the kernels are x86-64's")


def check(lockstep, reference, candidate, *options, status):
    sides = ("--ref", reference, "--cand", candidate)
    return lockstep.check(KERNELS / "conventions.c", *sides, *options, status=status)


def test_each_breach_is_named(lockstep):
    breaches = [
        ("sum", "clobbers_rbx", "rbx", "did not restore rbx"),
        ("sum", "clobbers_rbp_and_r15", "rbp", "rbp and r15"),
        ("sum", "saves_half_of_r13", "r13", "r13"),
        ("sum", "swaps_r12_and_r14", "r12", "r12 and r14"),
        ("sum", "clobbers_when_equal", "r12", "r12"),
        ("sum", "writes_above", "stack", "word 1 above"),
        ("sum", "pops_too_much", "rsp", "off by +8"),
        ("sum", "sets_direction", "direction flag", "cld"),
        ("sum", "leaves_mmx", "x87", "emms"),
        ("sum", "leaves_x87", "x87", "pop"),
        ("after_pair", "after_pair_widely", "rsi", "last fills only 32 bits"),
        ("eighth", "eighth_widely", "stack word 2", "h fills only 32 bits"),
        ("eighth", "eighth_writing_above", "stack", "word 1 above"),
    ]
    for reference, candidate, at, words in breaches:
        (found,) = check(lockstep, reference, candidate, status=1)["mismatches"]
        assert (found["kind"], found["at"]) == ("abi", at), candidate
        assert words in found["message"]


def test_a_crash_on_junk_is_a_breach_that_shrinks_and_replays(lockstep):
    sides = ("lookup", "indexes_widely", "--arg", "index=0..7")
    first = check(lockstep, *sides, status=1)
    assert first["input"] == {"table": [0] * 8, "index": 0}
    for found in first, check(lockstep, *sides, "--replay", first["saved"], status=1):
        assert [(m["kind"], m["at"]) for m in found["mismatches"]] == [("abi", "rsi")]


def test_what_a_function_may_do_passes(lockstep):
    check(lockstep, "sum", "tidies_up", "--cases", 100, status=0)
    check(lockstep, "eighth", "eighth_reusing_slots", "--cases", 100, status=0)
    check(lockstep, "lookup", "extends_index", "--arg", "index=0..7", "--cases", 100, status=0)


def test_a_breach_of_the_reference_does_not_harm_the_check(lockstep):
    check(lockstep, "clobbers_rbp_and_r15", "sum", "--cases", 100, status=0)


def test_a_backward_pass_is_checked_too(lockstep):
    lockstep.write(
        "twice.c",
        "double twice(double x) { return 2 * x; }\n"
        "__attribute__((naked)) double back(double dret) {"
        ' __asm__("addsd %xmm0, %xmm0; dec %rbx; ret"); }\n',
    )
    options = ("--fn", "twice", "--backward", "back")
    (found,) = lockstep.check("twice.c", *options, status=1)["mismatches"]
    assert found["at"] == "rbx"
    assert "in the backward pass (back)" in found["message"]


@pytest.mark.no_sanitize
@pytest.mark.parametrize("compiler", ["gcc -O0", "gcc -O2", "clang -O0", "clang -O2"])
def test_compiled_code_keeps_the_convention(lockstep, compiler):
    options = ("--cand-cc", compiler, "--cases", 60)
    report = lockstep.report("check", KERNELS / "signatures.c", *options, status=0)
    assert [check["verdict"] for check in report["checks"]] == ["pass"] * 6
