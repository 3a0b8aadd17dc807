"""The mutation benchmark tells faults from harmless changes, and fails when faults survive."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.no_sanitize

CASE = """\
// lockstep: --ref clip --cand clip_again --arg 'out y[n]'
#include <stddef.h>
#include <stdint.h>

void clip(uint8_t *y, const uint8_t *x, size_t n) {
    for (size_t i = 0; i < n; i++) y[i] = x[i] < 'A' ? x[i] : 'A';
}

void clip_again(uint8_t *y, const uint8_t *x, size_t n) {
    while (n--) y[n] = x[n] > 'A' ? 'A' : x[n];
}
"""


def benchmark(lockstep, command):
    script = lockstep.root / "bench" / "mutation.py"
    case = lockstep.write("clip.c", CASE)
    arguments = [sys.executable, "-B", script, case, "--lockstep", command]
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    return done.returncode, " ".join((done.stdout + done.stderr).split())


def test_a_fault_is_caught_and_an_equivalent_mutant_is_not_counted(lockstep):
    status, text = benchmark(lockstep, lockstep.command)
    assert status == 0, text
    assert "same 1 0 rounding 0 0 latent 0 0 changed 1 1" in text


def test_a_checker_that_passes_everything_misses_the_target(lockstep):
    status, text = benchmark(lockstep, "/bin/true")
    assert status == 1, text
    assert "survivors: 1 clip.c:10:29 `>` to `<`" in text
