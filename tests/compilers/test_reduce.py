"""lockstep reduce. Most tests put a script in C-Vise's place, which offers chosen variants."""

import os
import signal
import subprocess
import time

import pytest

PROGRAM = """int printf(const char *, ...);
int unused(int x) { return 2 * x; }
int main(void) { char c = -1; printf("%d\\n", c); return 0; }
"""
BROKEN = ["--cand-cc", "cc -funsigned-char"]
START = "int printf(const char *, ...);\n"
SMALL = START + 'int main(void){char c=-1;printf("%d",c);}\n'
UNFIT = {
    "agrees": START + 'int main(void){printf("1");}\n',
    "differs in status": "int main(void){char c=-1;return c<0;}\n",
    "reads no value": START + 'int main(void){int u;char c=-1;if(u==5)c=-2;printf("%d",c);}\n',
    "overflows": START + 'int m=1<<30;int main(void){char c=-1;m*=8;printf("%d",c);}\n',
    "overflows where gcc folds": START
    + 'int m=2147483647;int main(void){char c=-1;printf("%d",m+1>m?c:0);}\n',
    "lacks a prototype": 'int main(void){char c=-1;printf("%d",c);}\n',
    "leaves out an argument": START
    + 'int f();int main(void){char c=-1;f();printf("%d",c);}int f(int a){return a;}\n',
    "does not compile": "int main(\n",
}
CVISE = """#!/bin/sh
for word; do test=$file; file=$word; done
for variant in "$VARIANTS"/*; do
  cp "$file" kept; cp "$variant" "$file"
  if "$test"; then echo "${variant##*/}" >>"$VARIANTS.held"; else cp kept "$file"; fi
done
touch "$VARIANTS.done"; sleep "${PAUSE:-0}"
"""


def offering(lockstep, variants, **settings):
    lockstep.write("bin/cvise", CVISE).chmod(0o755)
    for name, text in variants.items():
        lockstep.write(f"variants/{name}", text)
    path = f"{lockstep.folder}/bin:{os.environ['PATH']}"
    return {**os.environ, "PATH": path, "VARIANTS": f"{lockstep.folder}/variants", **settings}


def test_only_a_sound_variant_with_the_same_mismatch_is_kept(lockstep):
    original = lockstep.write("p.c", PROGRAM)
    environment = offering(lockstep, {**UNFIT, "fit": SMALL})
    text = lockstep.text("reduce", "p.c", *BROKEN, "-o", "small.c", env=environment, status=1)
    assert (lockstep.folder / "variants.held").read_text() == "fit\n"
    assert (lockstep.folder / "small.c").read_text() == SMALL
    assert original.read_text() == PROGRAM
    version = subprocess.check_output(["cc", "--version"], text=True).splitlines()[0]
    for part in [SMALL.splitlines()[1], "cc -funsigned-char {src}", version, "-1", "255"]:
        assert part in text


def test_an_interruption_keeps_the_best_so_far(lockstep):
    lockstep.write("p.c", PROGRAM)
    environment = offering(lockstep, {"fit": SMALL}, PAUSE="600")
    command = [lockstep.command, "reduce", "p.c", *BROKEN]
    with subprocess.Popen(
        command, cwd=lockstep.folder, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        while not (lockstep.folder / "variants.done").exists() and process.poll() is None:
            time.sleep(0.05)
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        assert "stopped early" in process.communicate()[0]
    assert process.returncode == 1
    assert (lockstep.folder / "reduced-p.c").read_text() == SMALL


def test_what_cannot_be_reduced_writes_nothing(lockstep):
    lockstep.write("p.c", PROGRAM)
    lockstep.write("undefined.c", UNFIT["overflows"])
    lockstep.run("reduce", "p.c", "-o", "small.c", status=0)
    assert "sanitizers" in lockstep.text(
        "reduce", "undefined.c", *BROKEN, "-o", "small.c", status=2
    )
    assert not (lockstep.folder / "small.c").exists()
    assert "overwrite" in lockstep.text("reduce", "p.c", *BROKEN, "-o", "./p.c", status=2)


def test_a_function_gets_a_main_that_makes_its_failing_call(lockstep):
    source = """struct sums { long low; double both[2]; };
    struct sums f(float *out, const signed char *x, int n, const char *name, struct sums start) {
        for (int i = 0; i < n; i++) out[i] = (char)x[i];
        start.low ^= *name != 0;
        return start;
    }"""
    lockstep.write("k.c", source)
    check = [
        "k.c",
        "--fn",
        "f",
        "--arg",
        "out out[n]",
        "--arg",
        "x[n]",
        "--arg",
        "string name",
        *BROKEN,
    ]
    saved = lockstep.check(*check, status=1)["saved"]
    environment = offering(lockstep, {"empty": ""}, PAUSE="600")
    words = ["--replay", saved, "-o", "small.c", "--time", "0.1"]
    lockstep.run("reduce", *check, *words, env=environment, status=1)
    lockstep.run("check", "small.c", *BROKEN, status=1)
    lockstep.run("check", "small.c", status=0)


@pytest.mark.no_sanitize
def test_cvise_itself_reduces_a_program_in_another_language(lockstep):
    lockstep.write("p.lang", "echo a\necho wrong\n")
    sides = ["--ref", "exec:cat {src}", "--cand", "exec:sed s/w/W/ {src}"]
    lockstep.run("reduce", "p.lang", *sides, "-o", "small.lang", status=1)
    assert (lockstep.folder / "small.lang").read_text().strip() in {"w", "wrong"}


@pytest.mark.parametrize(("file", "compiler"), [("k.c", "tcc"), ("k.cpp", "cc")])
def test_the_main_suits_a_small_compiler_and_cxx(lockstep, file, compiler):
    lockstep.write(
        file, "int f(int a, float x, const int *p) { return x != x ? (char)a + *p % 2 : 0; }"
    )
    check = [file, "--fn", "f", "--arg", "p[1]", "--cand-cc", f"{compiler} -funsigned-char"]
    environment = offering(lockstep, {"empty": ""})
    text = lockstep.text("reduce", *check, "-o", f"small-{file}", env=environment, status=1)
    assert "stdout.line 1" in text


def test_a_main_that_the_candidate_rejects_is_not_reduced(lockstep):
    lockstep.write("k.c", "int f(int a) { return (char)a; }")
    script = (
        '#!/bin/sh\ngrep -qs lockstep_former_main -- "$@" && exit 1\nexec cc -funsigned-char "$@"\n'
    )
    lockstep.write("picky", script).chmod(0o755)
    text = lockstep.text(
        "reduce", "k.c", "--fn", "f", "--cand-cc", "./picky", "--time", "1", status=2
    )
    assert "not the mismatch to reduce" in text
