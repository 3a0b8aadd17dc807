"""Kernels that this processor may not run are checked as whole programs against the scalar one."""

import platform
import shlex
import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.no_sanitize

HERE = Path(__file__).resolve().parent
HARNESS = HERE.parents[1] / "harness"
KERNEL = HARNESS / "compare" / "kernel"
FLAGS = "-O1 -ffp-contract=off"

needs_qemu = pytest.mark.skipif(
    not (shutil.which("aarch64-linux-gnu-gcc") and shutil.which("qemu-aarch64")),
    reason="needs gcc-aarch64-linux-gnu and qemu-user",
)


@pytest.fixture
def kernel(tmp_path):
    """A copy of the kernels. The x86 ones are slow to compile, so only -DEMULATE keeps any."""
    copy = Path(shutil.copytree(KERNEL, tmp_path / "kernel"))
    emulation = HERE / "kernels" / "emulated_avx512.h"
    for file in copy.glob("avx*.c"):
        text = f'#include "kernel.h"\nconst ls_lanes ls_{file.stem} = {{0}};\n'
        if file.stem.startswith("avx512"):
            text = (
                f'#ifdef EMULATE\n#include "{emulation}"\n{file.read_text()}#else\n{text}#endif\n'
            )
        file.write_text(text)
    return copy


def check_against_scalar(lockstep, *candidate, status, kernel):
    parts = [word for file in sorted(kernel.glob("*.c")) for word in ("--with", file)]
    return lockstep.check(
        HERE / "kernels" / "print_answers.c",
        *parts,
        *("-I", HARNESS, "-I", HARNESS.parent / "include", "-l", "m"),
        *("--ref-cc", "cc -O0 -ffp-contract=off -DKERNEL=scalar"),
        *("--rtol", 0, "--atol", 1e-12, "--timeout", 120),
        *candidate,
        status=status,
    )


def check_neon(lockstep, status, kernel):
    compiler = f"aarch64-linux-gnu-gcc -static {FLAGS} -DKERNEL=neon"
    return check_against_scalar(
        lockstep, "--cand-cc", compiler, "--cand-run", "qemu-aarch64", status=status, kernel=kernel
    )


@needs_qemu
def test_neon_matches_the_scalar_kernel(lockstep, kernel):
    assert check_neon(lockstep, status=0, kernel=kernel)["verdict"] == "pass"


@needs_qemu
def test_a_neon_kernel_whose_maximum_keeps_nan_is_caught(lockstep, kernel):
    layer = kernel / "neon.h"
    layer.write_text(layer.read_text().replace("vmaxnmq_", "vmaxq_"))
    assert check_neon(lockstep, status=1, kernel=kernel)["mismatches"][0]["kind"] == "value"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs the x86 vector types")
def test_avx512_with_emulated_intrinsics_matches_the_scalar_kernel(lockstep, kernel):
    always = shlex.quote("-D__builtin_cpu_supports(feature)=1")
    compiler = f"cc {FLAGS} -DKERNEL=avx512 -DEMULATE -Wno-psabi {always}"
    check = check_against_scalar(lockstep, "--cand-cc", compiler, status=0, kernel=kernel)
    assert check["verdict"] == "pass"
