"""--setup and --prepare."""

import subprocess
from pathlib import Path

import pytest

KERNELS = Path(__file__).parent / "kernels"
FEW = ["--cases", 100]
TABLE = """
static int table[8], calls;
static void fill(void) { calls++; for (int i = 0; i < 8; i++) table[i] = i * i * calls; }
void start(void) { fill(); }
void broken(void) { *(volatile int *)0 = 1; }
int square(int x) { return table[x]; }
"""
SIDES = ["--ref", "plain.c:square", "--arg", "x=0..7", *FEW, "--cand"]
PAIR = "int f(const int *x, int n) { return n ? x[0] : 0; }\nint g(const int *x, int n) { return n ? *x : 0; }\n"


@pytest.fixture
def squares(lockstep):
    lockstep.write("plain.c", "int square(int x) { return x * x; }\n")
    lockstep.write("table.c", TABLE)
    return lockstep


@pytest.mark.parametrize("setup, status", [([], 1), (["--setup", "fill"], 0)])
def test_setup_runs_once_on_the_side_that_has_it(squares, setup, status):
    squares.check(*SIDES, "table.c", *setup, status=status)


def test_setup_is_found_in_a_further_source_and_in_a_library(squares):
    squares.write("outer.c", "int square(int);\nint outer(int x) { return square(x); }\n")
    pair = ["outer.c", "--ref", "outer", "--cand", "square", "--with", "table.c", "--arg", "x=0..7"]
    assert squares.check(*pair, "--setup", "start", *FEW, status=0)["warnings"] == []
    build = ["cc", "-shared", "-fPIC", "table.c", "-o", "libtable.so"]
    subprocess.run(build, cwd=squares.folder, check=True)
    squares.check(*SIDES, "./libtable.so", "--setup", "start", status=0)


def test_a_call_through_an_unset_table_points_to_setup(lockstep):
    lockstep.write(
        "k.c",
        "int (*tail)(int);\nint plain(int x) { return x; }\n"
        "void start(void) { tail = plain; }\nint fast(int x) { return tail(x); }\n",
    )
    pair = ["k.c", "--ref", "plain", "--cand", "fast", *FEW]
    assert "name it with --setup" in lockstep.check(*pair, status=1)["mismatches"][0]["message"]
    lockstep.check(*pair, "--setup", "start", status=0)


def test_setup_runs_in_python(squares):
    squares.write(
        "m.py",
        "T = []\ndef start(): T.extend(i * i for i in range(8))\ndef square(x): return T[x]\n",
    )
    squares.check(
        *SIDES, "py:m.py:square", "--python", "/usr/bin/python3", "--setup", "start", status=0
    )


@pytest.mark.parametrize(
    "name, message",
    [("strat", "neither side has"), ("square", "no parameters"), ("broken", "in broken()")],
)
def test_a_bad_setup_cannot_tell(squares, name, message):
    assert message in squares.check(*SIDES, "table.c", "--setup", name, status=2)["summary"]


def test_the_case_is_shrunk_as_drawn_and_reported_as_prepared(lockstep):
    options = [KERNELS / "prepare_encoded.c", "-D", "FAULT"]
    found = lockstep.check(*options, status=1)
    assert found["input"]["n"] == 3
    assert found["input_text"].endswith(", 21]")
    again = lockstep.check(*options, status=1)
    assert "a saved failure" in again["summary"]


def test_a_recording_holds_prepared_cases(lockstep):
    file = KERNELS / "prepare.c"
    lockstep.check(file, "--record", "gold", "--cases", 300, status=0)
    lockstep.check(file, "--ref", "golden:gold", status=0)
    lockstep.check(file, "--ref", "golden:gold", "-D", "FAULT", status=1)


@pytest.mark.default_effort
def test_deep_and_timed_cases_are_prepared(lockstep):
    passed = lockstep.check(KERNELS / "prepare_encoded.c", "--bench", status=0)
    assert passed["cases"] > 1000
    assert passed["bench"]["not_timed"] is None


@pytest.mark.default_effort
def test_few_inputs_are_not_tried_behind_its_back(lockstep):
    lockstep.write(
        "k.c",
        "int odd(char x) { return x & 1; }\nint f(char x) { return x; }\nint g(char x) { return x | 1; }\n",
    )
    options = ["k.c", "--ref", "f", "--cand", "g", "--prepare", "odd"]
    lockstep.check(*options, status=0)
    assert "leave out --exhaustive" in lockstep.check(*options, "--exhaustive", status=2)["summary"]


def test_python_prepares(lockstep):
    lockstep.write("p.py", "def order(keys):\n    keys.sort()\n")
    python = ["--python", "/usr/bin/python3", "--prepare", "py:p.py:order"]
    lockstep.check(KERNELS / "prepare.c", *python, *FEW, status=0)


@pytest.mark.parametrize(
    "function, status, message",
    [
        ("int p(int *x, int n) { return n % 2; }", 0, "p discarded"),
        ("int p(int *x, int n) { return n == 3; }", 0, "[mostly-skipped]"),
        ("int p(int *x, int n) { return 0; }", 2, "returned 0 for all"),
        ("void p(int *x, int n) { x[n] = 0; }", 2, "--prepare p wrote x[0], past its 0 elements"),
        ("void p(int *x) {}", 2, "must take the reference's parameters"),
        ("", 2, "there is no function p"),
    ],
)
def test_what_prepare_discards_or_gets_wrong_is_told(lockstep, function, status, message):
    lockstep.write("k.c", PAIR + function)
    options = ["k.c", "--ref", "f", "--cand", "g", "--prepare", "p", "--arg", "n=0..200", *FEW]
    assert message in lockstep.text("check", *options, status=status)


@pytest.mark.parametrize("name, status", [("start", 0), ("strat", 2)])
def test_setup_is_drawn_from_an_archive_whose_members_a_pattern_lists(squares, name, status):
    squares.write("use.c", "int table[8];\nint square_fast(int x) { return table[x]; }\n")
    fill = (
        "extern int table[8];\nvoid start(void) { for (int i = 0; i < 8; i++) table[i] = i * i; }\n"
    )
    squares.write("fill.c", fill)
    subprocess.run(["cc", "-c", "-fPIC", "use.c", "fill.c"], cwd=squares.folder, check=True)
    subprocess.run(["ar", "rcs", "libt.a", "use.o", "fill.o"], cwd=squares.folder, check=True)
    found = squares.check(*SIDES, "libt.a:square_*", "--setup", name, status=status)
    assert ("neither side has" if status else "square_fast") in found["summary"]


@pytest.mark.parametrize(
    "name, status", [("own", 0), ("linked", 0), ("off_by_one", 1), ("absent", 2)]
)
def test_a_pointer_deep_in_a_struct_leads_to_any_function_of_the_build(lockstep, name, status):
    lockstep.write(
        "k.c",
        "struct ops { int (*twice)(int); }; struct context { const struct ops *ops; };\n"
        "static int own(int x) { return 2 * x; }\n"
        "int f(const struct context *c, int x) { return x + x; }\n"
        "int g(const struct context *c, int x) { return c->ops->twice(x); }\n"
        "int odd(struct context *c, int x) { return c->ops->twice(x) % 4 > 1; }\n",
    )
    more = "#pragma GCC visibility push(hidden)\nint linked(int x) { return 2 * x; }\n"
    lockstep.write("more.c", more + "int off_by_one(int x) { return 2 * x + 1; }\n")
    options = ["k.c", "--ref", "f", "--cand", "g", "--with", "more.c", "--arg", "x=0..9", *FEW]
    lockstep.check(*options, "--arg", f"c.ops.twice=&{name}", "--prepare", "odd", status=status)
