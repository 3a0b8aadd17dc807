"""Going back to a failure: the replay command and emitted tests."""

import os
import re
import subprocess

import pytest

# Each candidate is sound once FAULT is defined as 0.
FAULTS = {
    "special values": """// lockstep: --ref f --cand g
        float f(const float *x, int n) { return n ? x[0] : 0; }
        float g(const float *x, int n) { return n && !(FAULT && x[0] != x[0]) ? x[0] : 0; }""",
    "aliasing": """// lockstep: --ref f --cand g --alias y=x --arg n=1..8
        void f(int *y, const int *x, int n) { y[0] = 5; }
        void g(int *y, const int *x, int n) { y[0] = FAULT && x == y ? 6 : 5; }""",
    "earlier calls": """// lockstep: --ref f --cand g
        int f(int x) { return x; }
        int g(int x) { static int calls; return FAULT && ++calls == 3 ? ~x : x; }""",
    "structs and strings": """// lockstep: --ref f --cand g
        struct p { double a; unsigned long b; };
        int f(struct p p, const char *s) { return 0; }
        int g(struct p p, const char *s) { return FAULT && p.b >> 63 && *s; }""",
    "a library": """// lockstep: --ref libm.so.6:fabs --cand g --exact
        double g(double x) { return FAULT && x == 0 ? x : __builtin_fabs(x); }""",
}


def paste(lockstep, command):
    environment = {**os.environ, "PATH": f"{lockstep.build}:{os.environ['PATH']}"}
    return subprocess.run(
        ["sh", "-c", command],
        cwd=lockstep.folder,
        env=environment,
        capture_output=True,
        text=True,
        check=False,
    )


def test_each_replay_command_runs_its_own_check_when_pasted(lockstep):
    source = (
        "// lockstep: --ref f --cand g --arg x=0..9\n// lockstep: --ref f --cand g --arg x=20..29\n"
        "int f(int x) { return x; }\nint g(int x) { return x % 10 == BAD ? -1 : x; }\n"
    )
    files = [lockstep.write(f"my kernels/{folder}/k.c", source) for folder in ("a", "it's")]
    words = ["--cand-cc", "cc -O1", "--cand-cc", "cc -O2", "-DBAD=7", "--out", "out dir"]
    text = lockstep.text("check", "my kernels", *words, "--json", "all.json", status=1)
    commands = re.findall(r"^  replay +(.*)", text, re.MULTILINE)
    assert len(set(commands)) == 8
    for command, x in zip(commands, [7, 7, 27, 27] * 2):
        assert "all.json" not in command
        done = paste(lockstep, command)
        assert done.returncode == 1, done.stdout + done.stderr
        assert re.findall(r"x = (\d+)", done.stdout) == [str(x)]
    files[0].write_text(source.replace("-1", "x"))
    assert paste(lockstep, commands[0]).returncode == 0


def test_a_case_of_another_check_is_refused(lockstep):
    lockstep.write("a.c", "#define FAULT 1\n" + FAULTS["special values"])
    lockstep.write("b.c", "int f(int x) { return x; }\nint h(int x) { return x; }")
    saved = lockstep.check("a.c", status=1)["saved"]
    assert "belongs to the check a.c:g" in lockstep.text(
        "check", "b.c", "--replay", saved, status=2
    )
    assert "absent.case" in lockstep.text("check", "a.c", "--replay", "absent.case", status=2)


def build_emitted_test(lockstep):
    flags = [
        "-std=c11",
        "-Wall",
        "-Wextra",
        "-Wconversion",
        "-Werror",
        f"-I{lockstep.root}/include",
    ]
    flags += [f"-L{lockstep.build}", f"-Wl,-rpath,{lockstep.build}", "-llockstep", "-lcriterion"]
    if lockstep.sanitized:
        flags.append("-fsanitize=address,undefined")
    subprocess.check_call(["cc", "regression.c", "-o", "regression", *flags], cwd=lockstep.folder)


def test_emitted_tests_fail_until_their_faults_are_fixed(lockstep):
    def set_fault(value):
        for name, source in FAULTS.items():
            lockstep.write(f"kernels/{name}.c", f"#define FAULT {value}\n{source}")

    set_fault(1)
    lockstep.run("check", "kernels", "--emit-test", "regression.c", status=1)
    build_emitted_test(lockstep)
    elsewhere = "mkdir -p elsewhere && cd elsewhere && ../regression -j1 --color=never"
    done = paste(lockstep, elsewhere)
    assert done.stderr.count("g differs from") == len(FAULTS), done.stderr
    assert f"Failing: {len(FAULTS)}" in done.stderr
    set_fault(0)
    done = paste(lockstep, elsewhere)
    assert done.returncode == 0, done.stderr
    assert f"Passing: {len(FAULTS)}" in done.stderr


@pytest.mark.parametrize("fault", [0, 1])
def test_a_replay_emits_a_test_only_if_it_fails(lockstep, fault):
    lockstep.write("k.c", FAULTS["special values"])
    saved = lockstep.check("k.c", "-DFAULT=1", status=1)["saved"]
    words = ["k.c", f"-DFAULT={fault}", "--replay", saved, "--emit-test", "regression.c"]
    lockstep.run("check", *words, status=fault)
    assert (lockstep.folder / "regression.c").exists() == bool(fault)


def test_the_replay_line_keeps_any_argument(lockstep):
    words = ["two\nlines\n", "it's\t\\", "\x1b[0m\u202eé", os.fsdecode(b"\xff1"), "!#:+", "", "--"]
    log = lockstep.folder / "log"
    lockstep.write("keep.sh", f'printf "<%s>" "$@" >{log}; echo b\n')
    sides = ["--ref", "exec:echo a", "--cand", "exec:sh keep.sh"]
    text = lockstep.text("check", *sides, "--", *words, status=1)
    log.unlink()
    line = re.search("^  replay +lockstep (.*)", text, re.MULTILINE)[1]
    again = subprocess.run(
        ["bash", "-c", f'"$0" {line}', lockstep.command], cwd=lockstep.folder, check=False
    )
    assert again.returncode == 1
    assert log.read_bytes() == os.fsencode("".join(f"<{word}>" for word in words))
