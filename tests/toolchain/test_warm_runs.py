"""A warm run gives the verdict of a cold one, and with a plain compiler it builds nothing."""

import os
import subprocess

import pytest
from shell import sh

KERNEL = """
#ifndef M
#define M 7
#endif
int r(int x) { return x & 7; }
int c(int x) { return x & M; }
"""
LINKED = "int m(void);\n#define M m()\n"
GOOD, BAD = "'int m(void) { return 7; }'", "'int m(void) { return 3; }'"
CC1 = "$(gcc -print-prog-name=cc1)"
WRAPPER = """
#include <stdlib.h>
#include <unistd.h>
int main(int count, char **words) {
    if (access("broken", F_OK) == 0) setenv("CPATH", "b", 1);
    return execv(words[0] = "/usr/bin/gcc", words);
}
"""
INCBIN = (
    '__asm__(".pushsection .rodata; m: .incbin \\"m\\"; .popsection");\n'
    'extern const char m __attribute__((visibility("hidden")));\n#define M m\n'
)
TRY_M = "#if __has_include(<m.h>)\n#include <m.h>\n#endif\n"

# The start of the source, the candidate's compiler, the set-up, and the change that breaks it.
CHANGES = {
    "cc1": (
        "",
        "gcc -BB/",
        f'script B/cc1 "exec {CC1} \\"\\$@\\""',
        "sed -i 's/cc1/& -DM=3/' B/cc1",
    ),
    "behind a script": (
        "",
        "./w",
        """script w 'exec ./real "$@"'; script real 'exec cc "$@"'""",
        """script real 'exec cc -DM=3 "$@"'""",
    ),
    "read by a compiled wrapper": (TRY_M, "bin/gcc", "cc wrapper.c -o bin/gcc", "touch broken"),
    "read by a static wrapper": (
        TRY_M,
        "bin/gcc",
        "cc -static wrapper.c -o bin/gcc",
        "touch broken",
    ),
    "a new assembler on PATH": (
        "",
        "gcc -O2",
        "",
        """script bin/as 'for f; do :; done; sed -i "/^c:/,/ret/s/[$]7,/\\$3,/" "$f"
           exec /usr/bin/as "$@"'""",
    ),
    "nested response file": ("", "cc @f", "echo @g >f; echo -O2 >g", "echo -DM=3 >g"),
    "specs": ("", "gcc -specs=s", r"printf '*cpp:\n+ -DM=7\n\n' >s", "sed -i s/7/3/ s"),
    "-MMD": (TRY_M, "cc -MMD -isystem a", "", "cp b/m.h a"),
    "repointed folder": (TRY_M, "cc -isystem now", "ln -s a now", "ln -sfn b now"),
    "new folder": (TRY_M, "cc -Inew -Ia", "", "cp -r b new"),
    "hidden header": (TRY_M, "clang -Ibin -Ia", "", "cp b/m.h bin"),
    "hidden computed header": (
        "#ifdef H\n#include H\n#endif\n",
        "cc -Ia '-DH=\"m.h\"'",
        "",
        "cp b/m.h .",
    ),
    "forced header": ("", "cc -Ia -include m.h", "", "cp b/m.h ."),
    "__has_include": (TRY_M, "cc -I.", "", "cp b/m.h ."),
    "__has_include in a macro": (
        "#define HAS(x) __has_include(x)\n#if HAS(<m.h>)\n#define M 3\n#endif\n",
        "cc -I.",
        "",
        "touch m.h",
    ),
    ".incbin": (
        INCBIN,
        "cc",
        r"printf '\7' >m",
        r"printf '\3' >m",
    ),
    "hidden library": (
        LINKED,
        "cc -Lbin -La -lx",
        f"library a/libx.so {GOOD}",
        f"library bin/libx.so {BAD}",
    ),
    "library with a new SONAME": (
        LINKED,
        "cc -La -lx",
        f"library a/libx.so.1 {GOOD} -Wl,-soname,libx.so.1; ln -s libx.so.1 a/libx.so",
        f"library a/libx.so.2 {BAD} -Wl,-soname,libx.so.2; ln -sf libx.so.2 a/libx.so",
    ),
    "member of a thin archive": (
        LINKED,
        "cc -La -lx",
        f"echo {GOOD} | cc -xc -c - -o m.o; ar rcT a/libx.a m.o",
        f"echo {BAD} | cc -xc -c - -o m.o",
    ),
}


def check(lockstep, compiler, *more, status, **options):
    lockstep.run(
        *("check", "--ref", "r.c:r", "--cand", "k.c:c", "--cases", 20, "--cand-cc", compiler),
        *more,
        status=status,
        **options,
    )


def set_up(lockstep, start):
    lockstep.write("r.c", KERNEL)
    lockstep.write("k.c", start + KERNEL)
    lockstep.write("a/m.h", "#define M 7\n")
    lockstep.write("b/m.h", "#define M 3\n")
    lockstep.write("wrapper.c", WRAPPER)
    (lockstep.folder / "bin").mkdir()


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_seen(lockstep, name):
    start, compiler, before, change = CHANGES[name]
    set_up(lockstep, start)
    sh(lockstep, before)
    path = f"{lockstep.folder}/bin:" if "PATH" in name else ""
    env = {**os.environ, "PATH": path + os.environ["PATH"]}
    check(lockstep, compiler, status=0, env=env)
    sh(lockstep, change)
    check(lockstep, compiler, status=1, env=env)


def test_a_program_is_built_again(lockstep):
    lockstep.write("p.c", TRY_M + "#ifndef M\n#define M 0\n#endif\nint main(void) { return M; }")
    words = ("check", "p.c", "--cand-cc", "cc -O2 -Inew")
    lockstep.run(*words, status=0)
    lockstep.write("new/m.h", "#define M 3\n")
    lockstep.run(*words, status=1)


def made(lockstep):
    """Making anything at all adds a file to this folder, if only for a moment."""
    return (lockstep.folder / ".lockstep/cache/builds-v1").stat().st_mtime_ns


@pytest.mark.parametrize(
    "compiler", ["cc -O3 -march=native -ffast-math", "clang -O2 -Wall", "bin/cc"]
)
def test_a_plain_compiler_builds_nothing_when_warm(lockstep, compiler):
    headers = ("immintrin.h", "math.h", "stdio.h", "stdlib.h", "unistd.h", "sys/stat.h")
    set_up(lockstep, "".join(f"#include <{name}>\n" for name in headers) + LINKED)
    sh(lockstep, f"library a/libx.so {GOOD}; ln -s /usr/bin/gcc bin/cc")
    flags = ("-I", "a", "-I", ".", "-D", "_GNU_SOURCE", "-L", "a", "-l", "x")
    check(lockstep, compiler, *flags, status=0)
    before = made(lockstep)
    lockstep.write("unrelated.h", "")
    check(lockstep, compiler, *flags, status=0, env={**os.environ, "UNRELATED": "1"})
    assert made(lockstep) == before


def test_no_cache_builds_again(lockstep):
    set_up(lockstep, "")
    check(lockstep, "cc", status=0)
    for _ in range(2):
        before = made(lockstep)
        check(lockstep, "cc", "--no-cache", status=0)
        assert made(lockstep) > before


def test_one_run_asks_a_wrapper_for_one_build(lockstep):
    lockstep.write("k.c", KERNEL)
    sh(lockstep, """script w 'echo "$@" >>log; exec cc "$@"'""")
    report = lockstep.report("check", "k.c", "--cand-cc", "./w", "--cases", 20, status=0)
    assert len(report["checks"]) == 2
    assert (lockstep.folder / "log").read_text().count("-shared") == 1


def test_a_noexec_folder_is_named_as_such(lockstep):
    lockstep.write("k.c", KERNEL)
    mounted = ["unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o noexec none out && "$@"', "sh"]
    (lockstep.folder / "out").mkdir()
    options = {"cwd": lockstep.folder, "capture_output": True, "text": True}
    if subprocess.run([*mounted, "true"], check=False, **options).returncode != 0:
        pytest.skip("this machine lets no user mount a file system")
    words = [lockstep.command, "check", "k.c", "--out", "out"]
    done = subprocess.run([*mounted, *words], check=False, **options)
    assert done.returncode == 2
    assert "mounted noexec" in done.stdout
