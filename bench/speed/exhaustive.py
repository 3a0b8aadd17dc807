"""`--exhaustive` on all cores, against a hand-written loop on one."""

from collections.abc import Iterator
from typing import Any

from command import MISMATCH, PASS, check, run
from measure import KERNELS, Line, Setting, expect, race, slowdown

UNARY = KERNELS / "unary.c"
COMPILER = "cc", "-O2"
# The domain and its bit patterns: a sixteenth of all floats.
DOMAIN, FIRST, LAST = f"x={2.0**-8}..{2**24}", 0x3B800000, 0x4B800000


def compare(setting: Setting, work: str, names: tuple[str, str], *words: str) -> Line:
    """Both contenders must find the same worst error."""
    loop = setting.scratch / "loop"
    macros = f"-DREFERENCE={names[0]}", f"-DCANDIDATE={names[1]}"
    run([*COMPILER, *macros, KERNELS / "every_float.c", UNARY, "-lm", "-o", loop])
    worst = set()

    def by_lockstep() -> None:
        found = exhaust(setting, *names, *words, status=PASS)
        expect(found["exhaustive"] and found["cases"] > LAST - FIRST, "lockstep tries every input")
        worst.add(found.get("worst", {"ulp": 0})["ulp"])

    ours, theirs = race(
        by_lockstep, lambda: worst.add(int(run([loop, str(FIRST), str(LAST)]).split()[0]))
    )
    expect(len(worst) == 1, "lockstep and the loop find the same worst error")
    return slowdown(f"2^28 inputs of {work}, all cores", ours, "a loop on one", theirs, ("≤", 1.5))


def exhaust(setting: Setting, reference: str, candidate: str, *words: str, status: int) -> Any:
    sides = "--ref", reference, "--cand", candidate
    compilers = "--ref-cc", " ".join(COMPILER), "--cand-cc", " ".join(COMPILER)
    effort = "--arg", DOMAIN, "--exhaustive", "--cases", "1"
    return check(setting, UNARY, *sides, *compilers, *effort, *words, status=status)


def every_float(setting: Setting) -> Iterator[Line]:
    exhaust(setting, "round_ref", "round_but_one", status=MISMATCH)
    yield compare(setting, "`rintf`", ("round_ref", "round_fast"))
    yield compare(setting, "`logf`", ("log_ref", "log_fast"), "--ulp", "4")
