"""A verdict says what it does not cover."""

ALLOCATORS = """#include <stdlib.h>
int *boxed(int x) { int *p = malloc(sizeof *p); *p = x; return p; }
int *flipped(int x) { return boxed(~x); }
int *counted(int *count) { *count ^= 1; return boxed(0); }
"""
LOGARITHMS = """#include <math.h>
// lockstep: --ref f --cand g --arg x=0..1
double f(double x) { return log1p(x); }
double g(double x) { return log(1 + x); }
"""


def notes(check, label):
    return [note["text"] for note in check.get("notes", []) if note["label"] == label]


def test_a_pointer_that_was_not_followed_proves_nothing(lockstep):
    lockstep.write("k.c", ALLOCATORS)
    check = lockstep.check("k.c", "--ref", "boxed", "--cand", "flipped", status=2)
    assert "nothing was compared" in check["summary"]
    assert "was not compared" in check["warnings"][0]["message"]


def test_a_pass_on_other_evidence_says_that_the_pointer_was_not_followed(lockstep):
    lockstep.write("k.c", ALLOCATORS)
    check = lockstep.check("k.c", "--fn", "counted", "--arg", "count[1]", status=0)
    assert "was not compared" in check["warnings"][0]["message"]


def test_a_check_names_the_patterns_that_match_nothing(lockstep):
    lockstep.write("k.c", LOGARITHMS)
    options = ("--tol", "reslt:rtol=1", "--tol", "result:rtol=1", "--ignore", "scratch")
    tolerance, ignore = notes(lockstep.check("k.c", *options, status=0), "unused")
    assert "'reslt'" in tolerance and "rounding noise" in tolerance
    assert "'scratch'" in ignore


def test_ignoring_an_input_that_the_candidate_changes_counts_as_a_use(lockstep):
    lockstep.write("k.c", "int f(const int *x) { return *x; }\nint g(int *x) { return (*x)--; }\n")
    options = ("--ref", "f", "--cand", "g", "--arg", "x[1]=0..9", "--ignore", "x")
    assert notes(lockstep.check("k.c", *options, status=0), "unused") == []


def test_a_diff_names_the_patterns_that_match_nothing_in_any_file(lockstep):
    for side in "ab":
        lockstep.write(f"{side}/1.json", '{"loss": 1.5, "seed": 1}')
        lockstep.write(f"{side}/2.json", '{"score": 1.5}')
    options = ("--tol", "loss:rtol=1", "--tol", "los:rtol=1", "--ignore", "seed", "--ignore", "sed")
    checks = lockstep.report("diff", "a", "b", *options, status=0)["checks"]
    tolerance, ignore = (text for check in checks for text in notes(check, "unused"))
    assert "'los'" in tolerance and "'sed'" in ignore
