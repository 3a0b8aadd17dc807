"""The public headers, and what the shared library exports."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
HEADERS = sorted((ROOT / "include/lockstep").glob("*.h"))
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Wshadow", "-pedantic", "-Werror", "-fsyntax-only"]
COMPILERS = {
    "gcc": ["gcc", "-xc", "-std=c11"],
    "clang": ["clang", "-xc", "-std=c11"],
    "g++": ["g++", "-xc++", "-std=c++11"],
    "clang++": ["clang++", "-xc++", "-std=c++17"],
}


def compiles(compiler, *files):
    command = [*COMPILERS[compiler], *STRICT, f"-I{ROOT}/include", *files]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("compiler", COMPILERS)
def test_every_header_compiles_alone(lockstep, compiler):
    sources = [
        lockstep.write(f"{header.stem}.c", f"#include <lockstep/{header.name}>\nextern int used;\n")
        for header in HEADERS
    ]
    assert sources
    compiles(compiler, *sources)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("style", ["criterion/assert.h", "criterion/new/assert.h"])
def test_the_criterion_macros_compile_with_both_kinds_of_assertion(compiler, style):
    child = ROOT / "tests/report/criterion_child.c"
    # Criterion's own macros raise these two.
    compiles(
        compiler,
        "-Wno-pedantic",
        "-Wno-conversion",
        "-include",
        "criterion/criterion.h",
        "-include",
        style,
        child,
    )


def test_one_header_includes_all_that_need_nothing_else():
    included = re.findall(r"<lockstep/(.*)>", (ROOT / "include/lockstep/lockstep.h").read_text())
    apart = {header.name for header in HEADERS} - set(included)
    assert apart == {"lockstep.h", "criterion.h", "dlpack.h", "probe.h"}


def test_the_library_exports_what_the_headers_declare_and_no_more(lockstep):
    text = "".join(header.read_text() for header in HEADERS)
    declared = set(re.findall(r"^LS_API [^(;]*\b(ls_\w+)\(", text, re.MULTILINE))
    command = ["nm", "-D", "--defined-only", "-j", lockstep.build / "liblockstep.so"]
    assert set(subprocess.check_output(command, text=True).split()) == declared
