"""--skip-undefined leaves out what the language does not define, and nothing else."""

import json

SOURCE = """
int divide(int a, int b) { return a / b; }
int wrong(int a, int b) { return a == 1 && b == 1 ? 0 : a / b; }
int hopeless(int a) { return 1 << (32 + (a & 1)); }
static int total;
int add(int a) { return total += a; }
int saturate(int a) { long sum = (long)total + a; return total = sum == (int)sum ? sum : 0; }
"""
SKIP = ["--skip-undefined", "--cases", "200"]


def test_undefined_cases_are_skipped_and_counted(lockstep):
    lockstep.write("k.c", SOURCE)
    lockstep.run("check", "k.c", "--fn", "divide", "--cases", "200", status=2)
    check = lockstep.check("k.c", "--fn", "divide", *SKIP, status=0)
    assert 0 < check["skipped"] == check["undefined_cases"] < check["cases"] / 2
    check = lockstep.check("k.c", "--ref", "divide", "--cand", "wrong", *SKIP, status=1)
    assert check["input"] == {"a": 1, "b": 1}
    assert "undefined behaviour" in lockstep.text(
        "check", "k.c", "--fn", "hopeless", *SKIP, status=2
    )


def test_behaviour_that_is_undefined_only_after_earlier_calls(lockstep):
    lockstep.write("k.c", SOURCE)
    sides = ["k.c", "--ref", "add", "--cand", "saturate"]
    lockstep.run("check", *sides, "--cases", "200", status=1)
    assert lockstep.check(*sides, *SKIP, status=0)["undefined_cases"] > 0


def test_an_undefined_program_is_skipped(lockstep):
    start = '#include <stdio.h>\nint main(int n, char **words) { printf("%d\\n", '
    lockstep.write("bad.c", start + "1 << (n + 40)); }")
    lockstep.write("good.c", start + "n + 40); }")
    report = lockstep.report("check", "bad.c", "good.c", "--skip-undefined", status=0)
    assert [check["verdict"] for check in report["checks"]] == ["skipped", "pass"]
    lockstep.run("check", "bad.c", "--skip-undefined", status=2)
    sides = ["--ref", "exec:echo", "--cand", "exec:echo"]
    assert "no source" in lockstep.text("check", *sides, "--skip-undefined", status=2)


def test_an_overflow_that_the_compiler_folds_away(lockstep):
    lockstep.write("p.c", "int most = 2147483647;\nint main(void) { return most + 1 > most; }")
    check = lockstep.check("p.c", "--cand-cc", "cc -fwrapv", status=1)
    assert check["undefined_behaviour"]["finding"] == "found"
    check = lockstep.check("p.c", "--ref-cc", "cc -fwrapv", "--skip-undefined", status=1)
    assert check["undefined_behaviour"]["finding"] == "none"


def test_the_other_files_of_a_project_are_sanitized_too(lockstep):
    lockstep.write("a.c", "int shift(int);\nint f(int a) { return shift(a); }")
    lockstep.write("b.cpp", 'extern "C" int shift(int a) { return a > 31 ? (1 << a) + ODD : a; }')
    commands = {"a.c": "cc -c a.c", "b.cpp": "c++ -c b.cpp"}
    entries = [
        {"directory": str(lockstep.folder), "file": file, "command": line}
        for file, line in commands.items()
    ]
    lockstep.write("compile_commands.json", json.dumps(entries))
    sides = ["-p", ".", "a.c", "--fn", "f", "--ref-cc", "cc -DODD=0", "--cand-cc", "cc -DODD=1"]
    assert lockstep.check(*sides, status=1)["undefined_behaviour"]["file"].endswith("b.cpp")
    assert lockstep.check(*sides, *SKIP, status=0)["undefined_cases"] > 0


def test_every_input_is_tried_but_the_undefined_ones(lockstep):
    lockstep.write(
        "k.c",
        """
int grow(short a) { return a * 65600; }
int clamp(short a) { long b = a * 65600L; return b == (int)b ? b : 0; }
int wrong(short a) { return a == 12345 ? 0 : clamp(a); }
float exact(short a) { return grow(a); }
float rough(short a) { return clamp(a) + (a == 7 ? 64 : 0); }
""",
    )
    skip = ["k.c", "--skip-undefined", "--exhaustive", "--cases", "1"]
    check = lockstep.check(*skip, "--ref", "grow", "--cand", "clamp", status=0)
    undefined = sum(not -(2**31) <= a * 65600 < 2**31 for a in range(-(2**15), 2**15))
    assert check["exhaustive"]
    assert undefined <= check["undefined_cases"] == check["skipped"] <= undefined + 1
    assert lockstep.check(*skip, "--ref", "grow", "--cand", "wrong", status=1)["input"] == {
        "a": 12345
    }
    check = lockstep.check(*skip, "--ref", "exact", "--cand", "rough", "--exact", status=1)
    assert check["input"] == {"a": 7}
    assert "worst" not in check


def test_undefined_crashes_leave_the_search_its_guidance(lockstep):
    lockstep.write("k.c", SOURCE)
    assert "blind" not in lockstep.text(
        "check", "k.c", "--fn", "divide", "--skip-undefined", status=0
    )
