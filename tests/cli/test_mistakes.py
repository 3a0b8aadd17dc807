"""Slips that a user is likely to make get a message that says what to do."""

import pytest

TWINS = """// lockstep: --ref f --cand g
int f(int x) { return x & 1; }
int g(int x) { return x & 3; }
"""


@pytest.mark.parametrize(
    ("side", "missing"),
    [(("--cand", "g"), "--ref"), (("--ref", "g"), "--cand"), (("--cand", "./k.c:g"), "--ref")],
)
def test_one_side_alone_is_not_compared_with_itself(lockstep, side, missing):
    lockstep.write("k.c", TWINS)
    summary = lockstep.check("k.c", *side, status=2)["summary"]
    assert f"name the other side with {missing}, or use --fn g" in summary


@pytest.mark.parametrize(
    "options", [("--fn", "g"), ("--cand", "g", "--cand-cc", "cc -O1"), ("--cand", "other.c:g")]
)
def test_one_name_serves_for_two_builds_or_two_files(lockstep, options):
    lockstep.write("k.c", TWINS)
    lockstep.write("other.c", TWINS)
    assert lockstep.check("k.c", *options, status=0)["cases"] > 0


def test_an_undefined_symbol_suggests_where_to_get_it(lockstep):
    lockstep.write("k.c", "int g(int);\nint f(int x) { return g(x); }\n")
    lockstep.write("g.c", "int g(int x) { return x & 1; }\n")
    summary = lockstep.check("k.c", "--fn", "f", status=2)["summary"]
    assert "--with FILE.c" in summary and "-l NAME" in summary
    lockstep.check("k.c", "--fn", "f", "--with", "g.c", status=0)


def test_a_domain_that_cannot_be_split_names_the_multiple(lockstep):
    lockstep.write("k.c", "void f(int *x, int k) { while (k--) x[k] &= 1; }\n")
    options = ("--fn", "f", "--arg", "x[k]", "--arg", "k=1..3", "--split", "k=4")
    assert "multiple of 4" in lockstep.check("k.c", *options, status=2)["summary"]


def test_parameters_of_system_headers_lose_their_underscores(lockstep):
    sides = ("--ref", "libm.so.6:floor", "--cand", "libm.so.6:ceil", "--header", "math.h")
    assert lockstep.check(*sides, "--arg", "__x=0..9", status=1)["input"].keys() == {"x"}


def test_underscores_stay_where_they_tell_parameters_apart(lockstep):
    lockstep.write(
        "k.c", "int f(int __x, int x) { return x; }\nint g(int a, int b) { return a; }\n"
    )
    check = lockstep.check("k.c", "--ref", "f", "--cand", "g", status=1)
    assert check["input"].keys() == {"__x", "x"}
