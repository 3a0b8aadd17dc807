"""The worker's check of the calling convention on AArch64, in an emulator."""

import shutil
import subprocess
from pathlib import Path

import pytest

EXPECTED = """\
sound:
clobbers_x19_and_x29: x19 x29
clobbers_d15: d15
writes_above: word 1
moves_sp: sp -16
reads_stack_widely: junk in place 9
reads_x2_widely: junk in place 2
"""


@pytest.mark.no_sanitize
@pytest.mark.skipif(
    not (shutil.which("aarch64-linux-gnu-gcc") and shutil.which("qemu-aarch64")),
    reason="needs gcc-aarch64-linux-gnu and qemu-user",
)
def test_the_gate_names_each_breach(lockstep):
    harness = lockstep.root / "harness"
    sources = [
        Path(__file__).parent / "kernels/gate_aarch64.c",
        *harness.glob("worker/host/abi/*.c"),
    ]
    program = lockstep.folder / "gate"
    build = ["aarch64-linux-gnu-gcc", "-O2", "-static", "-I", harness, "-o", program, *sources]
    subprocess.run(build, check=True)
    assert subprocess.check_output(["qemu-aarch64", program], text=True) == EXPECTED
