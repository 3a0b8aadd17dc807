"""Running whole processes."""

import json
import re
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any

from measure import Setting, expect

Command = list[str | Path]

PASS, MISMATCH = 0, 1
POLL_SECONDS = 0.001
COMPILERS = ("cc -O0 -march=native -ffp-contract=off", "cc -O3 -march=native")  # The defaults.


def run(command: Command, status: int = PASS) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    shown = " ".join(map(str, command))
    expect(done.returncode == status, f"{shown} exits with {status}:\n{done.stdout}{done.stderr}")
    return done.stdout


def check(setting: Setting, *words: str | Path, status: int = PASS, cold: bool = False) -> Any:
    """The JSON of one check, which starts without saved failures and, if cold, without a cache."""
    out = setting.scratch / "out"
    shutil.rmtree(out if cold else out / "failures", ignore_errors=True)
    command: Command = [setting.build / "lockstep", "check", *words, "--out", out, "--json", "-"]
    (only,) = json.loads(run(command, status))["checks"]
    return only


def compile_library(compiler: str, source: Path, library: Path) -> None:
    run([*compiler.split(), "-shared", "-fPIC", source, "-o", library])


def peak_allocation(command: Command) -> int:
    """The most anonymous memory seen resident, in bytes. Mapped files are the page cache's."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            if found := re.search(r"RssAnon:\s*(\d+) kB", status):
                peak = max(peak, int(found[1]) * 1024)
            time.sleep(POLL_SECONDS)
    expect(process.returncode == PASS and peak, f"{command[0]} passes, and uses memory")
    return peak
