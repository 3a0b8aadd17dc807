"""Sides that come from a real build: by its compile commands, or from its libraries."""

import json
import shlex
import subprocess

import pytest
from shell import sh

SOURCES = {
    "src/ref.c": '#include "config.h"\n#if defined __OPTIMIZE__ || defined __FAST_MATH__\n#error\n#endif\n'
    "int scale(int x) { return x * FACTOR; }",
    "src/my fast.c": "#if !defined __OPTIMIZE__ || !defined __SSSE3__\n#error\n#endif\n"
    "int lib_factor(void), absent(void);\nint unused(void) { return absent(); }\n"
    "static int fast(int x) { return x * lib_factor(); }",
    # Only the preprocessor shows what this file defines.
    "src/factor.c": "#define NAME(x) lib_##x\nextern int stored;\n"
    "int NAME(factor)(void) { return stored + sizeof TEXT - 4; }",
    "src/store.c": '#include "config.h"\nint stored;\nvoid start(void) { stored = FACTOR; }',
    "src/broken.c": "#error nothing needs this file",
    "build/made/config.h": "#define FACTOR 3\n",
}
CHECK = ["-p", "build", "--ref", "src/ref.c:scale", "--cand", "src/my fast.c:fast"]
CHECK += ["--setup", "start", "--arg", "x=-99..99", "--cases", 30]


def configure(lockstep, form, text="a b"):
    entries = []
    for name in SOURCES:
        if name.endswith(".c"):
            words = ["cc", "-Imade", "-Ofast", "-Wall", "-Werror", f'-DTEXT="{text}"']
            words += ["-mssse3"] * ("fast" in name)
            words += ["-MD", "-MF", "none/x.d", "-o", "none/x.o", "-c", f"../{name}"]
            command = words if form == "arguments" else shlex.join(words)
            folder = str(lockstep.folder / "build")
            entries.append({"directory": folder, "file": f"../{name}", form: command})
    lockstep.write("build/compile_commands.json", json.dumps(entries))


@pytest.fixture
def project(lockstep):
    for name, text in SOURCES.items():
        lockstep.write(name, text)
    return lockstep


@pytest.mark.parametrize("form", ["arguments", "command"])
def test_each_file_has_its_own_flags(project, form):
    configure(project, form)
    project.check(*CHECK, status=0)
    configure(project, form, text="a bc")
    project.check(*CHECK, status=1)


def test_a_copy_borrows_the_flags_of_its_original(project):
    configure(project, "arguments")
    project.write("copy/my fast.c", SOURCES["src/my fast.c"])
    project.check(*CHECK[:5], "copy/my fast.c:fast", *CHECK[6:], status=0)


def test_a_warm_run_builds_nothing_and_sees_a_changed_file(project):
    configure(project, "arguments")
    project.check(*CHECK, status=0)
    built = {file: file.stat().st_ino for file in project.folder.glob(".lockstep/cache/**/*.so")}
    project.check(*CHECK, status=0)
    assert built
    assert built == {f: f.stat().st_ino for f in project.folder.glob(".lockstep/cache/**/*.so")}
    project.write("src/store.c", SOURCES["src/store.c"].replace("= FACTOR", "= 4"))
    project.check(*CHECK, status=1)


@pytest.mark.parametrize(("candidate", "target"), [("calls", "lib"), ("ffs", "other")])
def test_the_project_wins_over_the_c_library(lockstep, candidate, target):
    lockstep.write("ref.c", "int first(int x) { return __builtin_ffs(x); }")
    lockstep.write("k.c", "int ffs(int);\nint calls(int x) { return ffs(x); }")
    entries = [
        {"directory": ".", "file": name, "command": f"cc -fno-builtin -o {owner}.dir/x.o -c {name}"}
        for name, owner in (("k.c", "lib"), ("own.c", target))
    ]
    lockstep.write("compile_commands.json", json.dumps(entries))
    words = ["-p", ".", "--ref", "ref.c:first", "--cand", f"k.c:{candidate}", "--cases", 30]
    for fault in (0, 1):
        lockstep.write("own.c", f"int ffs(int x) {{ return x ? __builtin_ctz(x) + 1 : {fault}; }}")
        lockstep.check(*words, status=fault)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(None, "configure the project first"), ("[]", "lists no commands"), ("[{}]", "entry 1")],
)
def test_a_bad_database_is_named(project, text, cause):
    if text:
        project.write("build/compile_commands.json", text)
    summary = project.check(*CHECK, status=2)["summary"]
    assert "compile_commands.json" in summary
    assert cause in summary


@pytest.mark.no_sanitize
def test_a_fortran_file_finds_the_modules_of_its_project(lockstep):
    lockstep.write("ref.c", "int next(int x) { return x + 1; }")
    lockstep.write(
        "k.f90",
        "integer function next(x) bind(C)\nuse steps\ninteger, value :: x\nnext = add(x)\nend\n",
    )
    entries = [
        {"directory": ".", "file": name, "command": f"gfortran -O2 -Jmodules -c {name}"}
        for name in ("k.f90", "steps.f90")
    ]
    lockstep.write("compile_commands.json", json.dumps(entries))
    module = "module steps\ncontains\ninteger function add(i)\nadd = i + {}\nend function\nend\n"
    words = ["-p", ".", "--ref", "ref.c:next", "--cand", "k.f90:next", "--arg", "x=0..9"]
    for fault in (0, 1):
        lockstep.write("steps.f90", module.format(1 + fault))
        lockstep.check(*words, status=fault)


GATE = """cmake_minimum_required(VERSION 3.21)
project(theirs C)
enable_testing()
add_executable(lockstep::command IMPORTED)
set_target_properties(lockstep::command PROPERTIES IMPORTED_LOCATION "{command}")
include("{root}/cmake/AddCheck.cmake")
add_library(base STATIC base.c)
set_target_properties(base PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_library(kernels {kind} k.c)
target_link_libraries(kernels PRIVATE base m)
target_compile_options(kernels PRIVATE ${{FLAG}})
lockstep_add_check(gate SOURCE k.c LINK kernels ARGS --ref plain --cand fast --cases 200)
"""
KERNELS = """int zero(void);
int plain(double x) { return x != x; }
int fast(double x) { return (x != x) + zero(); }
"""


@pytest.mark.no_sanitize
@pytest.mark.parametrize("kind", ["STATIC", "SHARED"])
def test_link_checks_the_library_as_it_was_built(lockstep, kind):
    lockstep.write(
        "CMakeLists.txt", GATE.format(command=lockstep.command, root=lockstep.root, kind=kind)
    )
    lockstep.write("k.c", KERNELS)
    lockstep.write("base.c", "int zero(void) { return 0; }")
    for flag, verdict in (("-O2", "PASS"), ("-Ofast", "FAIL")):
        sh(lockstep, f"cmake -GNinja -B build -DFLAG={flag} && cmake --build build")
        ctest = ["ctest", "--test-dir", lockstep.folder / "build", "--verbose"]
        done = subprocess.run(ctest, capture_output=True, text=True, check=False)
        assert f"{verdict}  " in done.stdout, done.stdout
        assert (done.returncode == 0) == (verdict == "PASS")
