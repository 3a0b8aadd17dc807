"""`lockstep check` against bare libFuzzer harnesses: cases a second, and time to a failure."""

import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

from checks import DOT, LONGEST, OUR_CASES
from command import MISMATCH, PASS, check
from measure import KERNELS, Line, Setting, duration, expect, figure, race

THEIR_CASES = 1_000_000
FOUND = 77  # How libFuzzer exits after a crash.
SEEDS = 1, 2, 3  # Its seed 0 is a random one.
PATIENCE = 10  # Seconds.


def build(setting: Setting, *words: str | Path) -> Path:
    program = setting.scratch / "fuzzer"
    subprocess.run(["clang", "-O2", "-fsanitize=fuzzer", *words, "-o", program], check=True)
    return program


def finds_fault(program: Path, *options: str) -> bool:
    command: list[str | Path] = [program, f"-artifact_prefix={program.parent}/", *options]
    status = subprocess.run(command, capture_output=True, check=False).returncode
    expect(status in (PASS, FOUND), f"libFuzzer exits with {PASS} or {FOUND}")
    return status == FOUND


def rate(setting: Setting) -> Iterator[Line]:
    def ours(candidate: str, status: int) -> int:
        sides = "--ref", "dot_ref", "--cand", candidate, "--ref-cc", "cc -O2", "--cand-cc", "cc -O2"
        effort = "--arg", f"n=0..{LONGEST}", "--cases", str(OUR_CASES), "-j", "1"
        return int(check(setting, DOT, *sides, *effort, status=status)["cases"])

    def theirs(candidate: str) -> partial[bool]:
        program = build(setting, f"-DCANDIDATE={candidate}", KERNELS / "fuzz_dot.c", DOT)
        effort = f"-runs={THEIR_CASES}", f"-max_len={8 * LONGEST}", "-len_control=0"
        return partial(finds_fault, program, "-seed=1", *effort)

    ours("dot_without_tail", MISMATCH)
    expect(theirs("dot_without_tail")(), "libFuzzer finds the fault")
    on_sound = theirs("dot_lanes")
    our_time, their_time = race(
        lambda: expect(ours("dot_lanes", PASS) == OUR_CASES, f"lockstep runs {OUR_CASES} cases"),
        lambda: expect(not on_sound(), "libFuzzer passes the sound candidate"),
    )
    our_rate, their_rate = OUR_CASES / our_time, THEIR_CASES / their_time
    rates = f"{figure(our_rate)} cases/s", f"libFuzzer {figure(their_rate)} cases/s"
    work = f"`check` of a dot product at `-O2`, n up to {LONGEST}, one job"
    yield Line(work, *rates, our_rate / their_rate, "× the speed", ("≥", 0.15))


def our_seconds(setting: Setting, kernel: Path, seed: int) -> float:
    start = time.perf_counter()
    check(setting, kernel, "--seed", str(seed), "--shrink-time", "0", status=MISMATCH)
    return time.perf_counter() - start


def their_seconds(program: Path, seed: int) -> float:
    start = time.perf_counter()
    found = finds_fault(program, f"-seed={seed}", f"-max_total_time={PATIENCE}")
    return time.perf_counter() - start if found else PATIENCE


def first_failure(setting: Setting) -> Iterator[Line]:
    for kernel in sorted((KERNELS / "bugs").glob("*.c")):
        program = build(setting, f"-D{kernel.stem}", "-include", kernel, KERNELS / "fuzz_bugs.c")
        our_seconds(setting, kernel, 0)  # Fills the cache.
        ours = median(our_seconds(setting, kernel, seed) for seed in SEEDS)
        theirs = median(their_seconds(program, seed) for seed in SEEDS)
        gave_up = theirs >= PATIENCE
        peer = f"libFuzzer {f'none in {PATIENCE} s' if gave_up else duration(theirs)}"
        measure = "× the time" + (", at most" if gave_up else "")
        work = f"first failure of `{kernel.stem}`"
        yield Line(work, duration(ours), peer, ours / theirs, measure, None)
