"""The worker's own tests, run again on the workers of other machines."""

import os
import subprocess

import pytest


@pytest.mark.no_sanitize
@pytest.mark.parametrize("machine", ["aarch64", "riscv64"])
def test_the_worker_passes_its_tests(lockstep, machine, needs_machine):
    needs_machine(machine)
    settings = {"LOCKSTEP_TEST_MACHINE": machine, "LOCKSTEP_TEST_CACHE": lockstep.folder / "cache"}
    # ASan takes seconds to start under qemu, and riscv64 has no UBSan.
    command = [lockstep.build / "test_path", "--jobs=1", "--filter=worker?(_state)/!(*sanitizer*)"]
    done = subprocess.run(
        command, env={**os.environ, **settings}, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert "Tested: 0 " not in done.stderr
