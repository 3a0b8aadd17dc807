#!/usr/bin/python3
"""How many faults a default check catches, and whether their mended twins pass.

Each file in FOLDER/faulty must fail, and each in FOLDER/sound must pass without a warning. Every
verdict is printed with the processor time that it took, building and shrinking included.
"""

import argparse
import resource
import sys
import tempfile
from pathlib import Path

from pairs import MISMATCH, PASS, check

KINDS = {"faulty": "caught", "sound": "passed without a warning"}


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def is_right(file: Path, seed: int, out: Path) -> bool:
    before = processor_seconds()
    verdict = check(file, seed, out, [])
    if file.parent.name == "faulty":
        right = verdict.status == MISMATCH
    else:
        right = verdict.status == PASS and not verdict.warnings
    mark, seconds = "ok" if right else "WRONG", processor_seconds() - before
    print(f"{mark:5} {seconds:5.2f} s  seed {seed}  {file.stem}: {verdict}", flush=True)
    return right


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", metavar="FOLDER", type=Path)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--kind", choices=KINDS, help="only this half of the folder")
    parser.add_argument("--only", metavar="GLOB", default="*", help="the names to check")
    parser.add_argument("--out", type=Path, help="a folder in which to keep builds between runs")
    options = parser.parse_args()
    kinds = [options.kind] if options.kind else KINDS
    files = {kind: sorted((options.folder / kind).glob(options.only + ".c")) for kind in kinds}
    if not any(files.values()):
        parser.error(f"{options.folder} has no such files in {' or '.join(kinds)}")
    wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        out = options.out or Path(scratch)
        for kind, group in files.items():
            rights = [is_right(file, seed, out) for seed in options.seeds for file in group]
            print(f"{kind}: {sum(rights)} of {len(rights)} {KINDS[kind]}", flush=True)
            wrong += rights.count(False)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
