"""Patterns in --cand, and defaults for a file's directives."""

import subprocess
from pathlib import Path

import pytest

PIXELS = Path(__file__).parent / "families/kernels/pixels.c"
FEW = ["--cases", 50]
FAMILY = """
static int inc_by(int x, int step) { return x + step; }
void inc_start(void) {}
int inc_ref(int x) { return x + 1; }
static inline int inc_inline(int x) { return inc_by(x, 1); }
int inc_wrong(int x) { return x == 5 ? 0 : x + 1; }
"""


def verdicts(lockstep, *words, status):
    checks = lockstep.report("check", *words, *FEW, status=status)["checks"]
    return {check["name"].rpartition(":")[2]: check["verdict"] for check in checks}


def test_each_member_is_a_check_under_the_defaults(lockstep):
    names = ["add_backwards", "add_unrolled", "add_words", "sub_complement"]
    assert verdicts(lockstep, PIXELS, status=0) == dict.fromkeys(names, "pass")
    found = verdicts(lockstep, PIXELS, "-D", "FAULT", status=1)
    assert [name for name in names if found[name] != "pass"] == ["add_words"]


def test_static_kernels_are_members_but_helpers_and_setup_are_not(lockstep):
    lockstep.write("k.c", FAMILY)
    options = [
        "k.c",
        "--ref",
        "inc_ref",
        "--cand",
        "inc_*",
        "--setup",
        "inc_start",
        "--arg",
        "x=0..9",
    ]
    assert verdicts(lockstep, *options, status=1) == {"inc_inline": "pass", "inc_wrong": "mismatch"}


def test_a_member_replays_from_the_pattern(lockstep):
    checks = lockstep.report("check", PIXELS, "-D", "FAULT", *FEW, status=1)["checks"]
    (saved,) = [check["saved"] for check in checks if check["verdict"] == "mismatch"]
    assert lockstep.check(PIXELS, "-D", "FAULT", "--replay", saved, status=1)["name"].endswith(
        "add_words"
    )


def test_a_pattern_lists_the_symbols_of_a_library(lockstep):
    lockstep.write("k.c", FAMILY)
    subprocess.run(
        ["cc", "-shared", "-fPIC", "k.c", "-o", "libk.so"], cwd=lockstep.folder, check=True
    )
    options = ["k.c", "--ref", "inc_inline", "--cand", "./libk.so:inc_[rw]*", "--arg", "x=0..9"]
    assert verdicts(lockstep, *options, status=1) == {"inc_ref": "pass", "inc_wrong": "mismatch"}


def test_a_pattern_of_files_finds_the_members_in_each(lockstep):
    (lockstep.folder / "a [b]").mkdir()
    lockstep.write("a [b]/inc.c", "int inc_ref(int x) { return x + 1; }")
    lockstep.write("a [b]/inc_fast.c", "static int inc_fast(int x) { return -~x; }")
    lockstep.write("a [b]/inc_other.c", "#if 0\nint inc_other(int x);\n#endif\nint unrelated;")
    lockstep.write("a [b]/inc_wrong.c", "int inc_wrong(int x) { return x | 1; }")
    directive = "# lockstep: --ref inc.c:inc_ref --cand 'inc*.c:inc_*' --arg x=0..9\n"
    lockstep.write("a [b]/all.lockstep", directive)
    assert verdicts(lockstep, "a [b]", status=1) == {"inc_fast": "pass", "inc_wrong": "mismatch"}
    lockstep.write("a [b]/inc_broken.c", "int inc_broken(no_type x) {")
    assert sorted(verdicts(lockstep, "a [b]", status=2).values()) == ["error", "mismatch", "pass"]


def test_a_pattern_of_files_leaves_the_reference_out(lockstep):
    lockstep.write("k_plain.c", "int inc(int x) { return x + 1; }")
    lockstep.write("k_wrong.c", "int inc(int x) { return x | 1; }")
    options = ["--ref", "k_plain.c:inc", "--cand", "k_*.c", "--arg", "x=0..9"]
    assert lockstep.check(*options, status=1)["name"] == "k_wrong.c:inc"


def test_defaults_add_up_lie_under_a_directive_and_reach_only_later_ones(lockstep):
    lines = [
        "// lockstep: --name before --ref inc_ref --cand inc_wrong --arg x=5",
        "// lockstep-defaults: --ref inc_ref --cand inc_wrong",
        "// lockstep-defaults: --arg x=0..4",
        "// lockstep: --name under",
        "// lockstep: --name over --arg x=5..6",
        "// lockstep: --name other --arg x=5..6 --cand inc_inline",
    ]
    lockstep.write("k.c", "\n".join(lines) + FAMILY)
    wanted = {"before": "mismatch", "under": "pass", "over": "mismatch", "other": "pass"}
    assert verdicts(lockstep, "k.c", status=1) == wanted


def test_defaults_name_the_source_of_a_list(lockstep):
    lockstep.write("k.c", FAMILY)
    lockstep.write(
        "all.lockstep",
        "# lockstep-defaults: k.c --ref inc_ref --arg x=0..9\n# lockstep: --cand inc_wrong\n",
    )
    assert verdicts(lockstep, "all.lockstep", status=1) == {"inc_wrong": "mismatch"}


@pytest.mark.parametrize(
    "head, message",
    [
        ("// lockstep: --ref inc_ref --cand 'dec_*'", "no function that matches dec_*"),
        ("// lockstep: --ref inc_ref --cand 'inc_r*'", "but for the reference"),
        ("// lockstep: --ref inc_ref --cand 'j*.c:inc_*'", "no file matches j*.c"),
        ("// lockstep: --ref inc_ref --cand 'k*.c:dec_*'", "defines a candidate for dec_*"),
        ("// lockstep: --ref 'inc_*' --cand inc_ref", "the reference is one function"),
        ("// lockstep-defaults: --arg x=1", "apply to no check"),
        ("// lockstep-defaults: --argh\n// lockstep: --fn inc_ref", "--argh"),
        ("// lockstep-default: --arg x=1", "this is not a directive"),
    ],
)
def test_a_mistake_cannot_tell(lockstep, head, message):
    lockstep.write("k.c", head + FAMILY)
    assert message in lockstep.check("k.c", status=2)["summary"]


def test_a_pitch_of_either_sign_shrinks_to_an_end(lockstep):
    example = lockstep.root / "examples/codec/kernels/pixels.c"
    found = lockstep.check(example, "--arg", "src pad 4", "--filter", "sse2", status=1)
    assert found["input"]["pitch"] == 8
    assert "ran out of time" not in found["summary"]
