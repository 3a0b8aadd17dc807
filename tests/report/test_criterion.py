"""The Criterion macros, seen from outside a test program that uses them."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).with_name("criterion_child.c")
HALVES = """
int divide(int x) { return x / 2; }
int shift(int x) { return x >> 1; }
int adjust_and_shift(int x) { return (x + (x < 0)) >> 1; }
"""


def run_child(lockstep, pattern):
    lockstep.write("halves.c", HALVES)
    done = subprocess.run(
        [
            lockstep.build / "criterion_child",
            "--filter",
            pattern,
            "--json=out.json",
            "--full-stats",
        ],
        cwd=lockstep.folder,
        env={**os.environ, "NO_COLOR": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert "Sanitizer" not in done.stderr, done.stderr
    return done


def test_sound_paths_pass_and_each_pass_counts_as_an_assertion(lockstep):
    done = run_child(lockstep, "sound/*")
    assert done.returncode == 0, done.stderr
    suites = json.loads((lockstep.folder / "out.json").read_text())["test_suites"]
    (tests,) = [suite["tests"] for suite in suites if suite["name"] == "sound"]
    assert {test["name"]: test["assertions"] for test in tests} == {
        "values": 2,
        "kept_values": 2,
        "calls": 6,
        "raises": 2,
        "gradients": 2,
        "paths": 2,
    }


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("values", "100%n"),
        ("results", "thrice differs from twice"),
        ("effects", "twice_and_clear differs"),
        ("globals", "[global]"),
        ("raises", "-1 is negative"),
        ("undecided", "cannot_run"),
        ("no_value", "value"),
        ("gradients", "[gradient]"),
        ("paths", "x = -1"),
    ],
)
def test_a_failure_shows_its_report_at_the_line_of_the_test(lockstep, name, shown):
    done = run_child(lockstep, f"faulty/{name}")
    assert done.returncode == 1
    assert done.stderr.count(shown) >= 2, done.stderr
    assert done.stderr.count("went on") == 1
    source = SOURCE.read_text()
    start = source.index(f"Test(faulty, {name})")
    line = source.count("\n", 0, source.index("FAILS_TWICE", start)) + 1
    assert re.findall(r"criterion_child\.c:(\d+)", done.stderr) == [str(line)] * 2
