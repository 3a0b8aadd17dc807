"""`lockstep check` as a whole process: its search and its start."""
# mypy: disable-error-code="import, misc"

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from command import COMPILERS, MISMATCH, PASS, check, compile_library
from library import Array
from measure import KERNELS, Line, Setting, expect, figure, passes, race, slowdown

DOT = KERNELS / "dot.c"
LONGEST = 256
OUR_CASES, THEIR_CASES = 100_000, 1000


def load_dot(setting: Setting, compiler: str, name: str) -> Callable[[int, int, int], float]:
    library = setting.scratch / f"{name}.so"
    compile_library(compiler, DOT, library)
    function = ctypes.CDLL(str(library))[name]
    function.argtypes = ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t
    function.restype = ctypes.c_float
    return function


def hypothesis_search(setting: Setting, candidate_name: str) -> Callable[[], None]:
    """In this process, with no guards, no database and no shrinking, and one array a case."""
    import hypothesis
    from hypothesis import strategies
    from hypothesis.extra.numpy import arrays

    reference = load_dot(setting, COMPILERS[0], "dot_ref")
    candidate = load_dot(setting, COMPILERS[1], candidate_name)
    shapes = strategies.tuples(strategies.just(2), strategies.integers(0, LONGEST))
    cases = 0

    @hypothesis.settings(
        max_examples=THEIR_CASES,
        database=None,
        deadline=None,
        derandomize=True,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(arrays(np.float32, shapes, elements=strategies.floats(-1e6, 1e6, width=32)))
    def agree(pair: Array) -> None:
        nonlocal cases
        cases += 1
        x, y = pair
        arguments = x.ctypes.data, y.ctypes.data, len(x)
        bound = 1e-8 + len(x) * 2**-23 * float(abs(x) @ abs(y))
        assert abs(candidate(*arguments) - reference(*arguments)) <= bound

    def run() -> None:
        before = cases
        agree()
        expect(cases - before == THEIR_CASES, f"Hypothesis runs {THEIR_CASES} cases")

    return run


def search(setting: Setting) -> Iterator[Line]:
    def ours(candidate: str, status: int = PASS) -> Any:
        sides = "--ref", "dot_ref", "--cand", candidate
        effort = "--arg", f"n=0..{LONGEST}", "--cases", str(OUR_CASES), "-j", "1"
        return check(setting, DOT, *sides, *effort, status=status)

    ours("dot_without_tail", MISMATCH)
    expect(not passes(hypothesis_search(setting, "dot_without_tail")), "Hypothesis finds the fault")
    our_time, their_time = race(
        lambda: expect(ours("dot_lanes")["cases"] == OUR_CASES, f"lockstep runs {OUR_CASES} cases"),
        hypothesis_search(setting, "dot_lanes"),
    )
    our_rate, their_rate = OUR_CASES / our_time, THEIR_CASES / their_time
    rates = f"{figure(our_rate)} cases/s", f"Hypothesis {figure(their_rate)} cases/s"
    work = f"`check` of a dot product, n up to {LONGEST}, one job"
    yield Line(work, *rates, our_rate / their_rate, "× the speed", ("≥", 100))


def start(setting: Setting) -> Iterator[Line]:
    cold, warm, *compiles = race(
        partial(check, setting, DOT, cold=True),
        partial(check, setting, DOT),
        *(partial(compile_library, cc, DOT, setting.scratch / "plain.so") for cc in COMPILERS),
    )
    yield slowdown("first verdict, empty cache", cold, "its two compiles", sum(compiles), ("≤", 2))
    yield slowdown("first verdict, warm cache", warm, "the quicker one", min(compiles), ("<", 1))
