"""Timing contenders by turns, and the lines of the table."""

import operator
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).resolve().parent / "kernels"
ROUNDS = 3
TURN_SECONDS = 0.2  # Outlasts the spinning of the previous contender's idle threads.
RELATIONS = {"≥": operator.ge, "≤": operator.le, "<": operator.lt}


class WrongVerdict(Exception):
    """A contender did not do the work, so its time means nothing."""


@dataclass(frozen=True)
class Setting:
    build: Path
    scratch: Path


@dataclass(frozen=True)
class Line:
    work: str
    ours: str
    peer: str
    ratio: float
    measure: str
    target: tuple[str, float] | None

    def markdown(self) -> str:
        target, met = "none", ""
        if self.target:
            relation, bound = self.target
            target = f"{relation} {bound:g}"
            met = "yes" if RELATIONS[relation](self.ratio, bound) else "**no**"
        ratio = f"{figure(self.ratio)} {self.measure}"
        return f"| {self.work} | {self.ours} | {self.peer} | {ratio} | {target} | {met} |"


HEADER = "| work | lockstep | against | ratio | target | met |\n|---|---|---|---|---|---|"


def figure(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}"


def duration(seconds: float) -> str:
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(seconds * 1e3)} ms"


def speedup(work: str, ours: float, peer: str, theirs: float, least: float | None) -> Line:
    target = None if least is None else ("≥", least)
    against = f"{peer} {duration(theirs)}"
    return Line(work, duration(ours), against, theirs / ours, "× the speed", target)


def slowdown(work: str, ours: float, peer: str, theirs: float, target: tuple[str, float]) -> Line:
    against = f"{peer} {duration(theirs)}"
    return Line(work, duration(ours), against, ours / theirs, "× the time", target)


def expect(condition: object, claim: str) -> None:
    if not condition:
        raise WrongVerdict(f"expected that {claim}")


def passes(assertion: Callable[[], object]) -> bool:
    try:
        assertion()
    except AssertionError:
        return False
    return True


def race(*contenders: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    """The shortest wall time of each. In a round, each runs for a turn, and at least once."""
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        for position, contender in enumerate(contenders):
            end_of_turn = time.perf_counter() + TURN_SECONDS
            while (start := time.perf_counter()) < end_of_turn:
                contender()
                best[position] = min(best[position], time.perf_counter() - start)
    return best
