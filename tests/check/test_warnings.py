"""A pass that means little says so, and an honest one does not."""

import sys

import pytest

KERNELS = """#include <math.h>
static float table[256];
float dot(const unsigned char *x, int n, float scale) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += table[x[i]];
    return sum * scale;
}
int decode(float *y, const unsigned char *x, int n) {
    for (int i = 0; i < n; i++) y[i] = table[x[i]];
    return n;
}
int stub(int n) { return 7; }
int is_odd(int x) { return x & 1; }
void clear(float *y, int n) { for (int i = 0; i < n; i++) y[i] = 0; }
void relu(float *x, int n) { for (int i = 0; i < n; i++) if (x[i] < 0) x[i] = 0; }
int copy(int *y, const int *x, int n) { for (int i = 0; i < n; i++) y[i] = x[i]; return 0; }
float rarely(unsigned x) { return x % 32 == 1 ? x : NAN; }
int steps(const char *x, int n) { return n; }
int off_when_large(const char *x, int n) { return n + (n >= 64); }
"""


def kinds(check):
    return [warning["kind"] for warning in check["warnings"]]


def check_function(lockstep, function, *options, status=0):
    lockstep.write("k.c", KERNELS)
    return lockstep.check("k.c", "--fn", function, "--cases", 200, *options, status=status)


def test_outputs_that_never_vary_are_doubted(lockstep):
    for words in ["dot"], ["decode", "--arg", "out y[n]"], ["stub"]:
        assert kinds(check_function(lockstep, *words)) == ["constant-output"], words
    assert "--strict" in check_function(lockstep, "stub", "--strict", status=2)["summary"]


def test_outputs_that_vary_as_they_can_are_not(lockstep):
    honest = (
        ["is_odd"],
        ["clear", "--arg", "out y[n]"],
        ["relu"],
        ["copy"],
        ["stub", "--arg", "n=3"],
    )
    for words in honest:
        assert kinds(check_function(lockstep, *words, "--strict")) == [], words


def test_nearly_all_cases_skipped(lockstep):
    assert "mostly-skipped" in kinds(check_function(lockstep, "rarely", "--arg", "x=100..100000"))


@pytest.mark.parametrize(("accepted", "expected"), [("== 1", ["mostly-raised"]), ("< 16", [])])
def test_nearly_all_cases_raised(lockstep, accepted, expected):
    for name in "a.py", "b.py":
        lockstep.write(name, f"def f(x):\n    assert x % 32 {accepted}\n    return x\n")
    sides = ["--ref", "py:a.py:f", "--cand", "py:b.py:f", "--python", sys.executable]
    domain = ["--signature", "int f(int x)", "--arg", "x=100..100000", "--cases", 200]
    assert kinds(lockstep.check(*sides, *domain, status=0)) == expected


@pytest.mark.parametrize(("code", "expected"), [(0, []), (1, ["both-failed"])])
def test_both_programs_failed(lockstep, code, expected):
    reference, candidate = (f"exec:sh -c 'echo loading; exit {code}' {name}" for name in "ab")
    sides = ["--ref", reference, "--cand", candidate]
    lockstep.run("check", *sides, "--json", "r.json", status=0)
    assert kinds(lockstep.report("merge", "r.json", status=0)["checks"][0]) == expected
    lockstep.run("merge", "r.json", "--strict", status=2 * code)
    lockstep.run("check", *sides, "--ignore", "status", "--strict", status=0)


def test_a_filter_that_matches_nothing_is_named(lockstep):
    lockstep.write("k.c", "// lockstep: --fn f --cases 20\nint f(int x) { return x; }\n")
    filters = ["k.c", "--filter", "k.c:f", "--filter", "k*"]
    assert kinds(lockstep.check(*filters, status=0)) == []
    (warning,) = lockstep.check(*filters, "--filter", "renamed", "--strict", status=2)["warnings"]
    assert "--filter renamed" in warning["message"]


def test_a_linked_folder_is_left_out_unless_it_is_named(lockstep):
    for folder in "here", "there":
        lockstep.write(
            f"{folder}/k.c", "// lockstep: --fn f --cases 20\nint f(int x) { return x; }"
        )
    (lockstep.folder / "here/link").symlink_to("../there")
    assert "[left-out]" in lockstep.text("check", "here", "--strict", status=2)
    lockstep.run("check", "here", "there", "--strict", status=0)


def test_sizes_rise_before_the_time_is_up(lockstep):
    lockstep.write("k.c", KERNELS)
    sides = ["k.c", "--ref", "steps", "--cand", "off_when_large"]
    lockstep.run("check", *sides, "--time", 4, "--warmup", 0.05, "--cases", 10**12, status=1)
