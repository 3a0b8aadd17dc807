#!/usr/bin/env python3
"""How many small faults a default `lockstep check` catches. See docs/internals/mutation.md."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import mutation_oracle
from mutation_oracle import Effect
from mutation_source import Case, Mutant, mutants_of, read_case

ROOT = Path(__file__).resolve().parent.parent
TARGET = 0.98
PASSED, MISMATCH = 0, 1


@dataclass(frozen=True)
class Result:
    mutant: Mutant
    effect: Effect
    status: int


def check(command: Path, file: Path) -> int:
    """The exit status of a default run. No earlier failure is there to help it."""
    done = subprocess.run(
        [command, "check", file.name, "-j", "1", "--shrink-time", "0"],
        cwd=file.parent,
        capture_output=True,
        check=False,
    )
    return done.returncode


def run_case(case: Case, command: Path, pool: ThreadPoolExecutor) -> list[Result]:
    mutants = list(mutants_of(case))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def status_of(text: str, number: int) -> int:
            file = folder / str(number) / case.name
            file.parent.mkdir()
            file.write_text(text)
            return check(command, file)

        if status_of(case.text, 0) != PASSED:
            raise RuntimeError(f"{case.name} does not pass as it is")
        mutation_oracle.build(case, mutants, folder)

        def judge(number: int) -> Result:
            mutant = mutants[number - 1]
            effect = mutation_oracle.effect(folder, number)
            return Result(mutant, effect, status_of(mutant.text, number))

        return list(pool.map(judge, range(1, len(mutants) + 1)))


def print_list(title: str, results: list[Result]) -> None:
    print(f"\n{title}: {len(results)}")
    for result in results:
        print(f"  {result.mutant} (exit {result.status})")


def report(results: list[Result]) -> float:
    """Prints the figures, and gives the share caught."""
    totals = Counter(result.effect for result in results)
    caught = Counter(result.effect for result in results if result.status == MISMATCH)
    print(f"{'effect':10}{'mutants':>8}{'caught':>8}")
    for effect in Effect:
        print(f"{effect.value:10}{totals[effect]:8}{caught[effect]:8}")
    missed = [result for result in results if result.status != MISMATCH]
    print_list("survivors", [result for result in missed if result.effect is Effect.CHANGED])
    print_list("latent survivors", [result for result in missed if result.effect is Effect.LATENT])
    print_list("rounding only", [result for result in results if result.effect is Effect.ROUNDING])
    same = [result for result in results if result.effect is Effect.SAME]
    print_list("the same to the oracle, yet not passed", [r for r in same if r.status != PASSED])
    share = caught[Effect.CHANGED] / max(totals[Effect.CHANGED], 1)
    print(f"\ncaught {share:.1%} of the mutants that change behaviour; the target is {TARGET:.0%}")
    faults = (Effect.CHANGED, Effect.LATENT)
    with_latent = sum(caught[kind] for kind in faults) / max(
        sum(totals[kind] for kind in faults), 1
    )
    print(f"caught {with_latent:.1%} if latent overruns count too")
    return share


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: all of tests/cases/sound")
    parser.add_argument("--lockstep", type=Path, default=ROOT / "build" / "lockstep")
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if not options.lockstep.is_file():
        parser.error(f"{options.lockstep} is missing: run ci/build, or give --lockstep")
    results: list[Result] = []
    with ThreadPoolExecutor(options.jobs) as pool:
        for file in options.files or sorted((ROOT / "tests" / "cases" / "sound").glob("*.c")):
            found = run_case(read_case(file), options.lockstep.resolve(), pool)
            caught = sum(result.status == MISMATCH for result in found)
            print(f"{file.name}: {caught} of {len(found)} mutants fail", file=sys.stderr)
            results += found
    return 0 if report(results) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
