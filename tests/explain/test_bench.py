"""`check --bench`: what it reports and what it calls, never how long anything takes."""

import pytest

SUM = """
#include <stddef.h>
float sum(const float *x, size_t n) {
    float total = 0;
    for (size_t i = 0; i < n; i++) total += x[i];
    return total;
}
float sum_but_last(const float *x, size_t n) { return n ? sum(x, n - 1) : 0; }
"""


def bench(lockstep, source, *args, status=0):
    lockstep.write("code.c", source)
    return lockstep.check("code.c", "--bench", "--cases", 20, *args, status=status)


def note(check):
    (text,) = [note["text"] for note in check["notes"] if note["label"] == "bench"]
    return text


def sizes(check):
    return [timing["sizes"] for timing in check["bench"]["timings"]]


def test_a_pass_is_timed_at_three_sizes_with_both_commands(lockstep):
    check = bench(lockstep, SUM, "--fn", "sum", "--cand-cc", "cc -O2")
    assert sizes(check) == [{"n": 16}, {"n": 128}, {"n": 1024}]
    for timing in check["bench"]["timings"]:
        low, high = timing["spread"]
        assert 0 < low <= timing["speedup"] <= high
        assert timing["reference_seconds"] > 0 and timing["candidate_seconds"] > 0
        assert f"n = {timing['sizes']['n']}: {timing['speedup']:.3g} times" in note(check)
    assert "reference: cc -O0" in note(check) and "candidate: cc -O2" in note(check)


@pytest.mark.parametrize(
    ("compiler", "unoptimised"),
    [("cc -O0", True), ("cc", True), ("cc -O2 -O0", True), ("cc -O0 -O2", False)],
)
def test_says_when_the_reference_is_not_optimised(lockstep, compiler, unoptimised):
    check = bench(lockstep, SUM, "--fn", "sum", "--ref-cc", compiler)
    assert check["bench"]["reference_unoptimised"] is unoptimised
    assert ("built at -O0" in note(check)) is unoptimised


def test_a_mismatch_is_not_timed(lockstep):
    assert "bench" not in bench(lockstep, SUM, "--ref", "sum", "--cand", "sum_but_last", status=1)


@pytest.mark.parametrize(("domain", "timed"), [("n=3..64", [3, 8, 64]), ("n=7", [7])])
def test_sizes_keep_to_their_domain(lockstep, domain, timed):
    assert sizes(bench(lockstep, SUM, "--fn", "sum", "--arg", domain)) == [{"n": n} for n in timed]


def test_several_sizes_share_the_work(lockstep):
    source = "float corner(int m, int n, const float a[m][n]) { return m && n ? a[0][0] : 0; }"
    assert sizes(bench(lockstep, source))[-1] == {"m": 256, "n": 256}


def test_a_library_function_without_sizes_is_timed_once(lockstep):
    sides = "--ref", "libm.so.6:floor", "--cand", "libm.so.6:floor"
    check = lockstep.check(*sides, "--signature", "double floor(double x)", "--bench", status=0)
    assert sizes(check) == [{}]
    assert not check["bench"]["reference_unoptimised"]


def test_each_timed_call_gets_fresh_ordinary_numbers(lockstep):
    # Only timing calls this with n = 1024, and it spoils what it is given.
    source = """
    #include <math.h>
    #include <stdlib.h>
    void spoil(float *x, size_t n) {
        for (size_t i = 0; i < n; i++) {
            if (n == 1024 && !(isnormal(x[i]) && fabsf(x[i]) <= 10)) abort();
            x[i] = 1e30f;
        }
    }"""
    check = bench(lockstep, source, "--cases", 2)
    assert check["bench"]["not_timed"] is None
    assert sizes(check)[-1] == {"n": 1024}


def test_a_crash_under_repetition_is_told_and_leaves_the_verdict(lockstep):
    source = """
    #include <stdlib.h>
    static int calls;
    int tire(int x) { if (++calls > 30) abort(); return x; }"""
    check = bench(lockstep, source)
    assert check["verdict"] == "pass" and sizes(check) == []
    assert note(check).startswith("not timed: when called repeatedly, the reference tire crashed")


def test_says_when_a_kind_of_path_cannot_be_timed(lockstep):
    lockstep.write("main.c", '#include <stdio.h>\nint main(void) { puts("1"); }')
    check = lockstep.check("main.c", "--bench", status=0)
    assert sizes(check) == []
    assert "is not a whole C function" in check["bench"]["not_timed"]
    assert note(check).startswith("not timed: ")
