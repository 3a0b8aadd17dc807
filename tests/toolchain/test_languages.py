"""Sides in C++, Fortran, Rust and assembly, and sides that are built already."""

import os
import shutil

import pytest
from shell import sh

REFERENCE = "int sum(const int *x, int n) { int s = 0; while (n--) s += *x++; return s; }"
SUM = ["--ref", "ref.c:sum", "--arg", "x[n]=-99..99", "--arg", "n=0..9", "--cases", 60]

NASM = """%include "start.inc"
global total
total: mov eax, START
.more: dec esi
       js .done
       add eax, [rdi + 4 * rsi]
       jmp .more
.done: ret
"""
GAS = """.globl total, unused
total: mov $@, %eax
1: dec %esi
   js 2f
   add (%rdi,%rsi,4), %eax
   jmp 1b
2: ret
unused: jmp nowhere
"""
FORTRAN = """function total(x, n) bind(C)
  USE, non_intrinsic :: Origin
  integer, value :: n
  integer :: total, x(n)
  total = start + sum(x)
end function
"""
RUST = """#[no_mangle]
pub unsafe extern "C" fn total(x: *const i32, n: i32) -> i32 {
    let all: Vec<i32> = (0..n as usize).map(|i| *x.add(i)).collect();
    assert!(n < 10 - @, "too long");
    all.iter().sum()
}
"""
CXX = """namespace a { template <class T> struct b {
    static T total(const T *x, int n) { return n ? *x + total(x + 1, n - 1) : @; }
}; }
"""
# Compiled for a program, this finds stderr at a fixed distance.
MEMBER = """#include <stdio.h>
extern int start;
int total(const int *x, int n) {
    int s = fflush(stderr) + fflush(stdout) + start;
    while (n--) s += *x++;
    return s;
}
"""
SET_UP = "int start = 7; void ready(void) { start = @; }"
ARCHIVE = "cc -O2 -c *.c && rm -f libk.a && ar rc libk.a start.o k.o other.o"
OTHER = "void nowhere(void); void other(void) { nowhere(); }"

# The files, in which @ is 0 or a fault; a command that builds; the candidate and its options.
SIDES = {
    "nasm": ({"k.asm": NASM, "start.inc": "%define START @"}, ":", ["k.asm:total"]),
    "gas": ({"k.S": GAS}, ":", ["k.S:total"]),
    "object": ({"k.s": GAS}, "cc -c k.s", ["k.o:total"]),
    "archive": (
        {"k.c": MEMBER, "start.c": SET_UP, "other.c": OTHER},
        ARCHIVE,
        ["libk.a:total", "--setup", "ready"],
    ),
    "fortran": (
        {"k.f90": FORTRAN, "m.f90": "module origin\ninteger, parameter :: start = @\nend module\n"},
        "test -f origin.mod || gfortran -fsyntax-only m.f90",  # It is stale in the second run.
        ["k.f90:total", "--with", "m.f90"],
    ),
    "rust": ({"k.rs": RUST}, ":", ["k.rs:total"]),
    "cxx": ({"k.hpp": CXX}, ":", ["k.hpp:a::b<int>::total"]),
    "with": (
        {"k.c": "number total(const number *, int);", "t.h": "typedef int number;", "k.s": GAS},
        ":",
        ["k.c:total", "--with", "k.s", "--include", "t.h"],
    ),
}


@pytest.mark.parametrize("name", SIDES)
def test_a_sound_side_passes_and_a_change_is_caught(lockstep, name):
    files, build, candidate = SIDES[name]
    lockstep.write("ref.c", REFERENCE)
    for fault in (0, 1):
        for file, text in files.items():
            lockstep.write(file, text.replace("@", str(fault)))
        sh(lockstep, build)
        text = lockstep.text("check", *SUM, "--cand", *candidate, status=fault)
    assert ("raised panic: too long" if name == "rust" else "differs from sum") in text


def test_a_symbol_of_the_c_library_does_not_stand_in(lockstep):
    lockstep.write("ref.c", "int mine(int x) { return x < 0 ? -x : x; }")
    lockstep.write("k.s", ".globl abs_fast\nabs_fast: ret\n")
    text = lockstep.text("check", "--ref", "ref.c:mine", "--cand", "k.s:abs", status=2)
    assert "defines no global function with the symbol abs; it has abs_fast" in text


def test_only_symbols_that_are_reached_are_missed(lockstep):
    lockstep.write(
        "k.c",
        "int a(int), b(int), c(int);\nint f(int x) { return x; }\n"
        "int g(int x) { return a(x) + b(x); }\nint h(int x) { return c(x); }",
    )
    lockstep.write("k.s", ".globl f\nf: jmp nowhere\n")
    lockstep.check("k.c", "--fn", "f", "--cases", 20, status=0)
    summary = lockstep.check("k.c", "--fn", "g", status=2)["summary"]
    assert "undefined symbols: a, b\n" in summary
    summary = lockstep.check("--ref", "k.c:f", "--cand", "k.s:f", status=2)["summary"]
    assert "reached an undefined symbol, one of nowhere" in summary


@pytest.mark.no_sanitize
def test_references_complex_numbers_and_exceptions(lockstep):
    lockstep.write("ref.c", "void square(float _Complex *z, int n) { if (n) *z *= *z; }")
    lockstep.write(
        "k.cpp",
        "#include <complex>\n#include <stdexcept>\n"
        "template <int LIMIT> void square(std::complex<float> &z, int n) {\n"
        '    if (n > LIMIT) throw std::length_error("too many");\n    if (n) z *= z;\n}\n',
    )
    words = ["--ref", "ref.c:square", "--arg", "z[1]=-2..2", "--arg", "n=0..4", "--cases", 50]
    lockstep.check(*words, "--cand", "k.cpp:square<4>", status=0)
    text = lockstep.text("check", *words, "--cand", "k.cpp:square<3>", status=1)
    assert "raised std::length_error: too many" in text


def test_an_ambiguous_overload_lists_forms_that_work(lockstep):
    lockstep.write(
        "k.cpp", "namespace n { int f(int x) { return x; } float f(float) { return 0; } }"
    )
    text = lockstep.text("check", "k.cpp", "--fn", "n::f", status=2)
    assert "n::f(int)" in text
    assert "n::f(float)" in text
    lockstep.check("k.cpp", "--fn", "n::f(int)", "--cases", 20, status=0)


@pytest.mark.parametrize(("file", "package"), [("k.f90", "gfortran"), ("k.asm", "nasm")])
def test_a_missing_compiler_is_named_with_its_package(lockstep, file, package):
    (lockstep.folder / "bin").mkdir()
    for tool in ("cc", "as", "ld", "nm"):
        (lockstep.folder / "bin" / tool).symlink_to(shutil.which(tool))
    lockstep.write("ref.c", REFERENCE)
    lockstep.write(file, "")
    bare = {**os.environ, "PATH": str(lockstep.folder / "bin")}
    text = lockstep.text("check", *SUM, "--cand", f"{file}:total", status=2, env=bare)
    assert f"cannot run {package}" in text
    assert f"package {package}" in text
