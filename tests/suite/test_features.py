"""--requires knows features by the names that compilers give them."""

import platform
import subprocess

import pytest

COMMON = "abm adx aes crc32 cx16 lzcnt movbe pclmul popcnt sha sse3 sse4.1 sse4.2"
OTHERS = "avx avx2 avx512f avx512vnni avxvnni bmi bmi2 f16c fma prfchw rdrnd xop 3dnow"
FEATURES = f"{COMMON} {OTHERS}".split()


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these are features of x86")
def test_a_check_runs_where_the_compiler_sees_the_feature(lockstep):
    ask = ["gcc", "-march=native", "-Q", "--help=target"]
    lines = subprocess.run(ask, capture_output=True, text=True, check=True).stdout.splitlines()
    enabled = {line.split()[0].removeprefix("-m") for line in lines if "[enabled]" in line}
    sides = "--ref 'exec:echo 1' --cand 'exec:expr 1'"
    checks = (f"# lockstep: {sides} --name {name} --requires {name}\n" for name in FEATURES)
    lockstep.write("all.lockstep", "".join(checks))
    report = lockstep.report("check", "all.lockstep", status=0)
    passed = {check["name"] for check in report["checks"] if check["verdict"] == "pass"}
    assert passed == enabled & set(FEATURES)
