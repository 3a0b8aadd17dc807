"""`lockstep diff` on large files, as a whole process."""

import os
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from command import MISMATCH, Command, peak_allocation, run
from library import nearby, normal
from measure import Line, Setting, figure, race, speedup

COUNT = 2**28
CHUNK = 2**16  # With its temporaries, this many elements stay in a core's cache.


def write_pair(files: list[Path], count: int, last_error: float) -> None:
    reference = normal(count)
    candidate = nearby(reference)
    candidate[-1] += last_error
    for file, array in zip(files, (reference, candidate), strict=True):
        with file.open("wb") as stream:
            np.save(stream, array)
            os.fsync(stream.fileno())  # Or the kernel writes it back during the race.


def diff(setting: Setting) -> Iterator[Line]:
    files = [setting.scratch / name for name in ("reference.npy", "candidate.npy")]
    ours: Command = [setting.build / "lockstep", "diff", *files]
    script: Command = [sys.executable, Path(__file__).with_name("numpy_diff.py"), *files]
    contenders = ours, script, [*script, str(CHUNK)]
    write_pair(files, 2 * CHUNK, last_error=1)
    for command in contenders:
        run(command, MISMATCH)

    write_pair(files, COUNT, last_error=0)
    our_bytes, their_bytes = peak_allocation(ours), peak_allocation(script)
    our_time, whole, chunked = race(*(partial(run, command) for command in contenders))
    for file in files:
        file.unlink()
    work = "`diff` of two 1 GiB `.npy` files"
    yield speedup(work, our_time, "NumPy script", whole, 10)
    yield speedup(work, our_time, "NumPy script in chunks", chunked, None)
    used, against = (f"{figure(size / 2**20)} MiB" for size in (our_bytes, their_bytes))
    share = our_bytes / their_bytes
    yield Line(work, used, f"NumPy script {against}", share, "× the memory", ("≤", 0.1))
