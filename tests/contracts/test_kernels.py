"""Each kernel passes under its contract, and is caught once FAULT breaks it."""

from pathlib import Path

import pytest

KERNELS = sorted((Path(__file__).parent / "kernels").glob("*.c"))


@pytest.mark.parametrize("file", KERNELS, ids=lambda file: file.stem)
def test_a_kernel_passes_and_its_fault_is_caught_and_replays(lockstep, file):
    if lockstep.check(file, "--cases", 500, status=0)["verdict"] == "skipped":
        pytest.skip("this CPU lacks a feature")
    found = lockstep.check(file, "-D", "FAULT", status=1)
    replayed = lockstep.check(file, "-D", "FAULT", "--replay", found["saved"], status=1)
    assert replayed["mismatches"][0]["kind"] == found["mismatches"][0]["kind"]
