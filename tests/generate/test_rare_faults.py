"""The command finds faults that need rare inputs, and shows the smallest."""

from pathlib import Path

import pytest

KERNELS = Path(__file__).parent / "kernels" / "rare_faults.c"
SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.no_sanitize) for seed in (2, 3))]
SMALLEST = {
    "quotient_unguarded": {"a": -(2**31), "b": -1},
    "multiply_q15_wrapping": {"a": [-32768], "b": [-32768], "n": 1},
    "count_byte_narrow": {"n": 511},
    "equal_but_last": {"n": 17},
    "nearest_by_half": {"x": 0.49999997},
    "trace_of_square": {"m": 2, "n": 3},
    "capitals_to_bracket": {"text": "["},
    "checksum_in_blocks": {"x": [0] * 256 + [1], "n": 257},
    "length_squared": {},
}


@pytest.mark.parametrize("seed", SEEDS)
def test_rare_faults_are_found_and_shrunk(lockstep, seed):
    report = lockstep.report("check", KERNELS, "--seed", seed, "--shrink-time", 300, status=1)
    checks = {check["name"].split(":")[-1]: check for check in report["checks"]}
    assert checks.keys() == SMALLEST.keys()
    for name, smallest in SMALLEST.items():
        assert checks[name]["verdict"] == "mismatch", name
        assert {key: checks[name]["input"][key] for key in smallest} == smallest, name


@pytest.mark.parametrize("seed", SEEDS)
def test_faults_that_need_structured_text_or_order_are_found(lockstep, seed):
    kernels = KERNELS.with_name("text_faults.c")
    report = lockstep.report("check", kernels, "--seed", seed, "--shrink-time", 0, status=1)
    assert len(report["checks"]) == 12
    assert [check["name"] for check in report["checks"] if check["verdict"] != "mismatch"] == []
