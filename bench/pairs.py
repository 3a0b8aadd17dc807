#!/usr/bin/python3
"""How often both verdicts on a pair of float kernels are right, with no tolerance given.

FOLDER holds sound/ and disputed/, and in faulty/ a twin of the same name for each of their files.
A sound file must pass without a warning. A disputed one may also fail, with advice under which
another seed passes. A twin must fail, under that advice too; but an error in f64 that lies within
the default rtol is caught by its warning.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("LOCKSTEP_BUILD", ROOT / "build"))
PASS, MISMATCH = 0, 1
OTHER_SEED = 1000


@dataclass
class Verdict:
    status: int
    warnings: list[str]
    advice: list[str]
    summary: str

    def __str__(self) -> str:
        return " ".join([self.summary, *self.warnings, *self.advice])


def check(file: Path, seed: int, out: Path, advice: list[str]) -> Verdict:
    command = [
        str(BUILD / "lockstep"),
        "check",
        str(file),
        f"--seed={seed}",
        f"--out={out}",
        *advice,
    ]
    done = subprocess.run([*command, "--json", "-"], capture_output=True, text=True, check=False)
    if not done.stdout:
        return Verdict(done.returncode, [], [], done.stderr.strip())
    report = json.loads(done.stdout)["checks"][0]
    # A saved failure would be run first by every later seed.
    if report.get("saved"):
        Path(report["saved"]).unlink(missing_ok=True)
    warnings = [warning["kind"] for warning in report["warnings"]]
    return Verdict(done.returncode, warnings, report.get("advice", []), report["summary"])


def is_caught(twin: Verdict) -> bool:
    return twin.status == MISMATCH or "beyond-noise" in twin.warnings


def fault_in(file: Path, seed: int, out: Path) -> str | None:
    """What is wrong with the verdicts on a file and its twin."""
    verdict = check(file, seed, out, [])
    advice = verdict.advice if file.parent.name == "disputed" else []
    if advice:
        verdict = check(file, seed + OTHER_SEED, out, advice)
    if verdict.status != PASS or verdict.warnings:
        return f"{file.parent.name}: {verdict}" + (f", after {' '.join(advice)}" if advice else "")
    trials: list[list[str]] = [[], advice] if advice else [[]]
    for words in trials:
        twin = check(file.parent.parent / "faulty" / file.name, seed, out, words)
        if not is_caught(twin):
            return f"faulty: {twin}" + (f", after {' '.join(words)}" if words else "")
    return None


def sweep(files: list[Path], seeds: list[int], out: Path) -> int:
    right = 0
    for file in files:
        faults = ((seed, fault_in(file, seed, out)) for seed in seeds)
        seed, fault = next(((seed, fault) for seed, fault in faults if fault), (0, None))
        right += fault is None
        if fault:
            print(f"{file.stem}, seed {seed}, {fault}", flush=True)
    return right


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--only", metavar="GLOB", default="*", help="the names to check")
    parser.add_argument("--out", type=Path, help="a folder in which to keep builds between runs")
    options = parser.parse_args()
    kinds = ("sound", "disputed")
    files = sorted(f for kind in kinds for f in (options.folder / kind).glob(options.only + ".c"))
    if not files:
        sys.exit(f"{options.folder} has no such files in sound/ or disputed/")
    with tempfile.TemporaryDirectory() as scratch:
        right = sweep(files, options.seeds, options.out or Path(scratch))
    print(f"both verdicts are right for {right} of {len(files)} pairs ({right / len(files):.0%})")


if __name__ == "__main__":
    main()
