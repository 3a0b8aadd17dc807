"""The code that runs is the code that was named."""

import os

import pytest
from shell import sh

CBRT = "#include <math.h>\ndouble f(double x) { return cbrt(x); }\n"
FAST_LIBM = "library libfast.so 'double cbrt(double x) { return 0; }'"
CALLER = "int impl(int); int f(int x) { return impl(x); }\n"
TWO = """
library old/libi.so 'int impl(int x) { return x & 7; }'
library new/libi.so 'int impl(int x) { return x & 3; }'
"""
FEW = ("--cases", 20)


def with_library_path(lockstep, folder):
    return {**os.environ, "LD_LIBRARY_PATH": str(lockstep.folder / folder)}


def warnings_of(check):
    return [warning["kind"] for warning in check["warnings"]]


def test_a_linked_library_replaces_a_function_of_libm(lockstep):
    lockstep.write("k.c", CBRT)
    sh(lockstep, FAST_LIBM)
    lockstep.run("check", "k.c", "--cand-cc", "cc -O2", *FEW, status=0)
    lockstep.run("check", "k.c", "--cand-cc", "cc -O2 -L. -lfast", *FEW, status=1)
    sanitized = "cc -fsanitize=address -L. -lfast"
    text = lockstep.text("check", "k.c", "--cand-cc", sanitized, *FEW, status=2)
    assert "libm.so.6 would run in place of" in text


@pytest.mark.parametrize(("compiler", "library"), [("gcc", "libfast.so"), ("clang", "libfast.a")])
def test_a_wrapper_runs_the_library_under_test_or_warns(lockstep, compiler, library):
    lockstep.write("k.c", "#include <math.h>\ndouble f(double x) { return fabs(x); }\n")
    words = ("--ref", "k.c:f", "--cand", "k.c:f", "--cand-cc", f"{compiler} -O2", *FEW)
    for source, status, warnings in (
        ("double fabs(double x) { return __builtin_fabs(x); }", 0, []),
        ("double other(double x) { return x; }", 0, ["unused-library"]),
        ("double fabs(double x) { return x; }", 1, []),
    ):
        lockstep.write("fast.c", source)
        sh(lockstep, "cc -fPIC -c fast.c; cc -shared fast.o -o libfast.so; ar rc libfast.a fast.o")
        assert (
            warnings_of(lockstep.check(*words, "--cand-from", library, status=status)) == warnings
        )


def test_one_command_on_both_sides_is_the_same_code(lockstep):
    for candidate, warnings in ("exec:echo 1", ["same-code"]), ("exec:expr 1", []):
        check = lockstep.check("--ref", "exec:echo 1", "--cand", candidate, status=0)
        assert warnings_of(check) == warnings


def test_a_library_calls_its_own_function_of_libc(lockstep):
    lockstep.write("k.c", "#include <string.h>\nsize_t f(const char *s) { return strlen(s); }")
    sh(
        lockstep,
        "library libs.so 'long strlen(char *s) { return 0; } long f(char *s) { return strlen(s); }'",
    )
    lockstep.run("check", "k.c", "--ref", "f", "--cand", "libs.so:f", *FEW, status=1)


def test_a_second_libm_is_refused_by_name(lockstep):
    lockstep.write("k.c", CBRT)
    sh(lockstep, "library own/libm.so 'double cbrt(double x) { return 0; }' -Wl,-soname,libm.so.6")
    text = lockstep.text("check", "k.c", "--cand-cc", "cc -Lown", *FEW, status=2)
    assert "libm.so.6 would run in place of" in text


def test_a_second_allocator_is_refused_by_name(lockstep):
    lockstep.write("k.c", CALLER)
    sh(
        lockstep,
        "library libi.so 'void *malloc(long n) { return 0; } int impl(int x) { return x; }'",
    )
    assert "libi.so replaces malloc" in lockstep.text("check", "k.c", "--with", "libi.so", status=2)


@pytest.mark.parametrize("main", ["", "int main(void) { return f(7) - 7; }"])
def test_ld_library_path_loses_to_what_was_linked(lockstep, main):
    lockstep.write("k.c", CALLER + main)
    sh(lockstep, TWO + """script w 'exec cc "$@" -Lnew -li'""")
    env = with_library_path(lockstep, "old")
    for compiler, status in ("cc -O2 -Lold -li", 0), ("cc -Lnew -li", 1), ("./w", 1):
        words = ("--ref-cc", "cc -Lold -li", "--cand-cc", compiler)
        lockstep.run("check", "k.c", *words, *FEW, status=status, env=env)


@pytest.mark.parametrize("flag", ["", "-Wl,-soname,libi.so"])
def test_a_preloaded_library_never_stands_in(lockstep, flag):
    lockstep.write("k.c", CALLER)
    sh(lockstep, TWO.replace("}'", "}' " + flag))
    # A sanitized build of lockstep must otherwise come first.
    env = {**os.environ, "ASAN_OPTIONS": "verify_asan_link_order=0"}
    env["LD_PRELOAD"] = str(lockstep.folder / "old/libi.so")
    words = ("check", "k.c", "--ref-cc", "cc -Lold -li", *FEW, "--cand-cc")
    lockstep.run(*words, "cc -O2 -Lold -li", status=0, env=env)
    assert "old/libi.so would" in lockstep.text(*words, "cc -Lnew -li", status=2, env=env)


def test_ld_library_path_may_not_override_the_run_path_of_a_library(lockstep):
    lockstep.write("k.c", "int f(int x) { return x & 7; }")
    sh(lockstep, TWO + f"library new/libf.so '{CALLER}' -Lnew -li '-Wl,-rpath,$ORIGIN'")
    words = ("check", "k.c", "--ref", "f", "--cand", "new/libf.so:f", *FEW)
    lockstep.run(*words, status=1)
    assert "old/libi.so" in lockstep.text(*words, status=2, env=with_library_path(lockstep, "old"))


def test_a_system_library_of_the_same_soname_never_stands_in(lockstep):
    lockstep.write(
        "k.c",
        "unsigned long compressBound(unsigned long);\n"
        "long r(void) { return 13; }\nlong c(void) { return compressBound(0); }\n",
    )
    sh(
        lockstep,
        "library a/libz.so.1 'long compressBound(long n) { return 0; }' -Wl,-soname,libz.so.1",
    )
    words = ("check", "k.c", "--ref", "r", "--cand", "c", *FEW, "--with")
    lockstep.run(*words, "a/libz.so.1", status=1)
    sh(lockstep, "mv a/libz.so.1 a/libmine.so")
    assert "libz.so.1 would be loaded in place of" in lockstep.text(
        *words, "a/libmine.so", status=2
    )


def test_the_globals_of_a_library_have_the_types_of_the_source_or_header(lockstep):
    lockstep.write("k.c", "int calls; int f(int x) { calls++; return x; }")
    lockstep.write("k.h", "extern int calls; int f(int x);")
    sh(
        lockstep,
        """library same.so 'int calls; int f(int x) { calls++; return x; }'
           library bad.so 'int calls; int f(int x) { return x; }'
           library wide.so 'long calls; int f(int x) { return x; }'""",
    )
    source = ("k.c", "--ref", "f", *FEW, "--cand")
    lockstep.run("check", *source, "same.so:f", "--global", "calls", status=0)
    lockstep.run("check", *source, "bad.so:f", status=1)
    lockstep.run("check", "--ref", "same.so:f", "--cand", "bad.so:f", "--header", "k.h", status=1)
    assert warnings_of(lockstep.check(*source, "wide.so:f", status=0)) == ["not-compared"]


def test_the_same_code_on_both_sides_is_doubted(lockstep):
    lockstep.write("k.c", "int f(int x) { return x; }")
    lockstep.write("p.c", '#include <stdio.h>\nint main(void) { puts("1"); }')
    sh(lockstep, "cc -shared k.c -o a.so; cp a.so b.so; cc -shared -O2 k.c -o c.so")
    libraries = ("--signature", "int f(int)", "--ref", "a.so:f", "--cand")
    for words, expected in [
        ((*libraries, "b.so:f"), ["same-code"]),
        ((*libraries, "c.so:f"), []),
        (("k.c", "--ref-cc", "gcc -O1", "--cand-cc", "/usr/bin/gcc -O1"), ["same-code"]),
        (("k.c", "--ref-cc", "gcc -O1", "--cand-cc", "gcc -O2"), []),
        (("p.c", "--ref-cc", "gcc", "--cand-cc", "gcc"), ["same-code"]),
    ]:
        assert warnings_of(lockstep.check(*words, *FEW, status=0)) == expected, words


def test_a_side_flushes_to_zero_as_its_program_would(lockstep):
    """The wrapper, as newer compilers do, keeps that start-up file out of a shared library."""
    lockstep.write("k.c", "float f(float x) { volatile float one = 1; return x * one; }")
    sh(lockstep, """script w 'case "$*" in *-shared*) exec cc "$@";; esac; exec cc -Ofast "$@"'""")
    words = ("check", "k.c", "--exact", "--arg", "x=1e-42..1e-40", *FEW, "--cand-cc")
    lockstep.run(*words, "cc -O2", status=0)
    assert "flushes such inputs" in lockstep.text(*words, "./w", status=1)
