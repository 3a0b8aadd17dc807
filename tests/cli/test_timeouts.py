"""Waiting for a core counts against no kind of side."""

import os
import subprocess
import sys

import pytest

SOURCE = """#include <pthread.h>
#include <stdio.h>
#include <time.h>
static void *burn(void *unused) {
    for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 25;) continue;
    return unused;
}
int plain(int x) { return x; }
int threaded(int x) { pthread_t t; pthread_create(&t, 0, burn, 0); pthread_join(t, 0); return x; }
int main(void) { burn(0); puts("1"); }
"""
MODEL = """import time
def slow(x):
    start = time.process_time()
    while time.process_time() - start < 0.04:
        pass
    return x
"""
CORE = max(os.sched_getaffinity(0))


def on_one_core():
    os.sched_setaffinity(0, {CORE})


@pytest.fixture
def crowd():
    """Sessions of their own, since Linux may share a core out by session."""
    spin = ["timeout", "--foreground", "120", "sh", "-c", "while :; do :; done"]
    spinners = []

    def gather():
        for _ in range(5):
            spinners.append(
                subprocess.Popen(["taskset", "-c", str(CORE), *spin], start_new_session=True)
            )

    yield gather
    for spinner in spinners:
        spinner.terminate()
        spinner.wait()


@pytest.mark.parametrize(
    "sides",
    [
        ["k.c", "--ref", "plain", "--cand", "threaded"],
        ["k.c", "--ref", "plain", "--cand", "py:m.py:slow", "--python", sys.executable],
        ["--ref", "exec:echo 1", "--cand", "exec:sh -c './k; true'"],
    ],
    ids=["thread", "python", "child"],
)
def test_a_busy_core_makes_no_timeout(lockstep, crowd, sides):
    lockstep.write("k.c", SOURCE)
    lockstep.write("m.py", MODEL)
    subprocess.run(["cc", "k.c", "-o", "k"], cwd=lockstep.folder, check=True)
    words = [*sides, "--cases", 1, "--shrink-time", 0]
    lockstep.run("check", *words, status=0)
    crowd()
    lockstep.run("check", *words, "--timeout", 0.15, status=0, preexec_fn=on_one_core)
