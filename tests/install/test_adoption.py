"""Somebody else's project gates a kernel with lockstep, however it got it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

ROOT = Path(__file__).resolve().parents[2]

# The kernel compiles only with the include path and the definitions of its target.
PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(theirs C)
set(CMAKE_C_FLAGS -ffast-math)
add_compile_options(-Ofast)
enable_testing()
{lockstep}
add_library(settings INTERFACE)
target_include_directories(settings INTERFACE "their headers")
target_compile_definitions(settings INTERFACE FACTOR=2)
add_library(kernels scale.c)
target_link_libraries(kernels PRIVATE settings)
target_compile_definitions(kernels PRIVATE "FIRST=(1 - 1)")
lockstep_add_check(scale SOURCE scale.c TARGET kernels ARGS --ref scale --cand fast --cases 200)
lockstep_add_check(elsewhere SOURCE scale.c ARGS --fn scale --requires sve)
add_executable(user user.c)
target_link_libraries(user PRIVATE lockstep::lockstep)
"""
KERNEL = """
#include "real.h"
void scale(real *x, int n) {{ for (int i = FIRST; i < n; i++) x[i] *= FACTOR; }}
void fast(real *x, int n) {{ for (int i = FIRST; i < n; i++) x[i] = {doubled}; }}
"""
SOUND = KERNEL.format(doubled="x[i] + x[i]")
# A lockstep built with the project's -ffast-math could not see this fault.
BROKEN = KERNEL.format(doubled="x[i] != x[i] ? 0 : x[i] + x[i]")
USER = """
#include <lockstep/lockstep.h>
int main(void) {
    ls_result *result;
    ls_check_values(&result, ls_int(1), ls_int(2), NULL, NULL);
    return ls_result_verdict(result) != LS_MISMATCH;
}
"""
CRITERION_TEST = """
#include <lockstep/compiled.h>
#include <lockstep/criterion.h>
Test(theirs, halves) {
    ls_path *divide, *shift;
    ls_path_source(&divide, "halves.c", "divide", NULL, NULL);
    ls_path_source(&shift, "halves.c", "shift", NULL, NULL);
    ls_assert_values_match(ls_list(ls_vector_f32(1, 2)), ls_list(ls_vector_f32(1, 2)));
    ls_assert_paths_match(divide, shift);
}
"""
HALVES = (
    "unsigned divide(unsigned x) { return x / 2; }\nunsigned shift(unsigned x) { return x >> 1; }"
)


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def build_project(folder, how, *options):
    (folder / "their headers").mkdir(parents=True)
    (folder / "their headers/real.h").write_text("typedef float real;\n")
    (folder / "CMakeLists.txt").write_text(PROJECT.format(lockstep=how))
    (folder / "scale.c").write_text(SOUND)
    (folder / "user.c").write_text(USER)
    run("cmake", "-S", folder, "-B", folder / "build", "-GNinja", *options)
    run("cmake", "--build", folder / "build")
    return folder


def assert_gates(project):
    """Green when the kernel is sound; red, with a JUnit failure, when it is broken."""
    junit = project / "build/lockstep-checks/scale/junit.xml"
    ctest = ["ctest", "--test-dir", project / "build", "--output-on-failure"]
    run(project / "build/user")
    green = run(*ctest)
    assert "0 tests failed out of 2" in green
    assert "elsewhere (Skipped)" in green
    assert ElementTree.parse(junit).getroot().get("failures") == "0"
    (project / "scale.c").write_text(BROKEN)
    assert "fast differs from scale" in run(*ctest, status=8)
    assert "nan" in ElementTree.parse(junit).find(".//testcase/failure").text
    assert not (project / ".lockstep").exists()


def assert_gates_from_prefix(folder, prefix):
    how = "find_package(lockstep 0.1 REQUIRED)"
    assert_gates(build_project(folder, how, f"-DCMAKE_PREFIX_PATH={prefix}"))


@pytest.fixture(scope="module")
def fetched(tmp_path_factory):
    """A project that has fetched this working tree from a git URL, and built it."""
    repository = tmp_path_factory.mktemp("repository")
    ignored = shutil.ignore_patterns(".*", "build", "build-*", "__pycache__")
    shutil.copytree(ROOT, repository, ignore=ignored, dirs_exist_ok=True)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "-m", "Snapshot")
    how = f"""include(FetchContent)
FetchContent_Declare(lockstep GIT_REPOSITORY {repository.as_uri()} GIT_TAG main)
FetchContent_MakeAvailable(lockstep)"""
    # The library is built optimised elsewhere. Here a last -O0 saves most of the time, except in
    # the vector kernels, which it would make huge.
    launcher = tmp_path_factory.mktemp("launcher") / "unoptimised"
    launcher.write_text('#!/bin/sh\ncase "$*" in */kernel/*) exec "$@" ;; esac\nexec "$@" -O0\n')
    launcher.chmod(0o755)
    options = ["-DLOCKSTEP_INSTALL=ON", f"-DCMAKE_C_COMPILER_LAUNCHER={launcher}"]
    return build_project(tmp_path_factory.mktemp("fetched"), how, *options)


@pytest.fixture
def prefix(fetched, tmp_path):
    """An installed copy that was moved, while its sources and build tree are gone."""
    run("cmake", "--install", fetched / "build", "--prefix", tmp_path / "first")
    hidden = fetched.rename(fetched.with_name("hidden"))
    yield (tmp_path / "first").rename(tmp_path / "moved")
    hidden.rename(fetched)


def test_fetch_content_gates_a_kernel_without_our_tests(fetched):
    assert_gates(fetched)
    assert "criterion" not in (fetched / "build/CMakeCache.txt").read_text().lower()


def test_the_projects_flags_stay_out_of_the_library(fetched):
    commands = run("ninja", "-C", fetched / "build", "-t", "commands", "lockstep")
    assert " -O2 " in commands
    assert "-ffast-math" not in commands
    assert "-Ofast" not in commands


def test_a_moved_prefix_gates_a_kernel(prefix, tmp_path):
    assert_gates_from_prefix(tmp_path / "project", prefix)
    assert (prefix / "share/man/man1/lockstep.1").is_file()
    assert (prefix / "share/bash-completion/completions/lockstep").is_file()


@pytest.mark.parametrize(("compiler", "source"), [("cc", "test.c"), ("c++", "test.cpp")])
def test_a_criterion_test_links_through_pkg_config(prefix, tmp_path, compiler, source):
    (tmp_path / source).write_text(CRITERION_TEST)
    (tmp_path / "halves.c").write_text(HALVES)
    (description,) = prefix.rglob("lockstep.pc")
    environment = {**os.environ, "PKG_CONFIG_PATH": str(description.parent)}
    flags = run("pkg-config", "--cflags", "--libs", "lockstep", "criterion", env=environment)
    run(compiler, source, *flags.split(), "-o", "test", cwd=tmp_path)
    assert "Passing: 1" in run("./test", "--color=never", cwd=tmp_path)


def test_the_deb_names_its_dependencies_and_gates_a_kernel(lockstep, tmp_path):
    run("cpack", "--config", lockstep.build / "CPackConfig.cmake", "-B", tmp_path, cwd=tmp_path)
    (deb,) = tmp_path.glob("lockstep_*.deb")
    depends = run("dpkg-deb", "--field", deb, "Depends").strip()
    libraries = "libgsl", "libcjson1", "libyajl2", "libzip"
    for package in "c-compiler", "libclang1-", "libclang-common-", *libraries:
        assert package in depends
    assert "criterion" not in depends
    run("dpkg-checkbuilddeps", "-I", "-d", depends, "/dev/null")
    run("dpkg-deb", "--extract", deb, tmp_path / "root")
    assert_gates_from_prefix(tmp_path / "project", tmp_path / "root/usr")
    if shutil.which("aarch64-linux-gnu-gcc") and shutil.which("qemu-aarch64"):
        (tmp_path / "halves.c").write_text(HALVES)
        target = "--cand-cc", "aarch64-linux-gnu-gcc", "--cand-run", "qemu-aarch64"
        sides = "halves.c", "--ref", "divide", "--cand", "shift", "--cases", "100"
        run(tmp_path / "root/usr/bin/lockstep", "check", *sides, *target, cwd=tmp_path)
    assert_python_checks_c(tmp_path / "root/usr/lib/python3/dist-packages", tmp_path)


def assert_python_checks_c(packages, folder):
    (folder / "twice.c").write_text("int twice(short x) { return 2 * x; }")
    (folder / "model.py").write_text("def twice(x): return x + x")
    script = f"""
import lockstep
assert lockstep.__file__.startswith({str(packages)!r})
for reference in lambda x: x + x, "py:model.py:twice":
    lockstep.check(reference, "twice.c:twice", cases=20, python={sys.executable!r})
"""
    run(sys.executable, "-c", script, cwd=folder, env={**os.environ, "PYTHONPATH": str(packages)})


def test_what_a_wheel_holds_works_on_its_own(lockstep, tmp_path):
    packages = tmp_path / "site-packages"
    run("cmake", "--install", lockstep.build, "--component", "wheel", "--prefix", packages)
    assert [entry.name for entry in packages.iterdir()] == ["lockstep"]
    assert_python_checks_c(packages, tmp_path)
