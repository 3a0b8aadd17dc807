"""`lockstep check` as a whole process: its search and its start."""
# mypy: disable-error-code="misc"

import ctypes
import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from command import COMPILERS, MISMATCH, PASS, check, compile_library
from library import Array
from measure import KERNELS, Line, Setting, expect, figure, passes, race, slowdown

DOT, NEON_DOT = KERNELS / "dot.c", KERNELS / "dot_neon.c"
LONGEST = 256
OUR_CASES, THEIR_CASES = 100_000, 1000


def load_dot(setting: Setting, compiler: str, name: str) -> Callable[[int, int, int], float]:
    library = setting.scratch / f"{name}.so"
    compile_library(compiler, DOT, library)
    function = ctypes.CDLL(str(library))[name]
    function.argtypes = ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t
    function.restype = ctypes.c_float
    return function


def float_pairs() -> Any:
    """The strategy that Hypothesis offers for arrays, drawn once for both vectors."""
    from hypothesis import strategies
    from hypothesis.extra.numpy import arrays

    shapes = strategies.tuples(strategies.just(2), strategies.integers(0, LONGEST))
    return arrays(np.float32, shapes, elements=strategies.floats(-1e6, 1e6, width=32))


def byte_pairs() -> Any:
    """Quicker, but it knows nothing of floats: its numbers are sevenths of random bytes."""
    from hypothesis import strategies

    def as_pair(data: bytes) -> Array:
        return np.frombuffer(data, np.int8, len(data) // 2 * 2).reshape(2, -1) / np.float32(7)

    return strategies.binary(max_size=2 * LONGEST).map(as_pair)


def hypothesis_run(compare: Callable[[Array, Array], None], pairs: Any) -> Callable[[], None]:
    """In this process, with no guards, no database and no shrinking."""
    import hypothesis

    cases = 0

    @hypothesis.settings(
        max_examples=THEIR_CASES,
        database=None,
        deadline=None,
        derandomize=True,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(pairs)
    def agree(pair: Array) -> None:
        nonlocal cases
        cases += 1
        compare(*pair)

    def run() -> None:
        before = cases
        agree()
        expect(cases - before == THEIR_CASES, f"Hypothesis runs {THEIR_CASES} cases")

    return run


def hypothesis_search(setting: Setting, candidate_name: str, pairs: Any) -> Callable[[], None]:
    reference = load_dot(setting, COMPILERS[0], "dot_ref")
    candidate = load_dot(setting, COMPILERS[1], candidate_name)

    def compare(x: Array, y: Array) -> None:
        arguments = x.ctypes.data, y.ctypes.data, len(x)
        bound = 1e-8 + len(x) * 2**-23 * float(abs(x) @ abs(y))
        assert abs(candidate(*arguments) - reference(*arguments)) <= bound

    return hypothesis_run(compare, pairs)


def rate_line(
    work: str, our_rate: float, peer: str, their_time: float, target: tuple[str, float] | None
) -> Line:
    their_rate = THEIR_CASES / their_time
    rates = f"{figure(our_rate)} cases/s", f"{peer} {figure(their_rate)} cases/s"
    return Line(work, *rates, our_rate / their_rate, "× the speed", target)


def search(setting: Setting) -> Iterator[Line]:
    def ours(candidate: str, status: int = PASS) -> Any:
        sides = "--ref", "dot_ref", "--cand", candidate
        effort = "--arg", f"n=0..{LONGEST}", "--cases", str(OUR_CASES), "-j", "1"
        return check(setting, DOT, *sides, *effort, status=status)

    ours("dot_without_tail", MISMATCH)
    strategies = float_pairs(), byte_pairs()
    for pairs in strategies:
        faulty = hypothesis_search(setting, "dot_without_tail", pairs)
        expect(not passes(faulty), "Hypothesis finds the fault")
    our_time, on_floats, on_bytes = race(
        lambda: expect(ours("dot_lanes")["cases"] == OUR_CASES, f"lockstep runs {OUR_CASES} cases"),
        *(hypothesis_search(setting, "dot_lanes", pairs) for pairs in strategies),
    )
    work = f"`check` of a dot product, n up to {LONGEST}, one job"
    yield rate_line(work, OUR_CASES / our_time, "Hypothesis", on_floats, ("≥", 100))
    yield rate_line(work, OUR_CASES / our_time, "Hypothesis on raw bytes", on_bytes, None)


def emulated(setting: Setting) -> Iterator[Line]:
    if not (shutil.which("aarch64-linux-gnu-gcc") and shutil.which("qemu-aarch64")):
        print("bench/run: emulated: needs gcc-aarch64-linux-gnu and qemu-user", file=sys.stderr)
        return
    target = "--cand-cc", "aarch64-linux-gnu-gcc -O3", "--cand-run", "qemu-aarch64"

    def run(candidate: str, *words: str, status: int = PASS) -> None:
        effort = "--arg", f"n=0..{LONGEST}", "--cases", str(OUR_CASES), "-j", "1"
        sides = "--ref", f"{DOT}:dot_ref", "--cand", candidate
        found = check(setting, *sides, *effort, *words, status=status)
        expect(status != PASS or found["cases"] == OUR_CASES, f"lockstep runs {OUR_CASES} cases")

    run(f"{NEON_DOT}:dot_without_tail", *target, status=MISMATCH)
    native, neon = race(
        partial(run, f"{DOT}:dot_lanes"), partial(run, f"{NEON_DOT}:dot_neon", *target)
    )
    rates = f"{figure(OUR_CASES / neon)} cases/s", f"native {figure(OUR_CASES / native)} cases/s"
    work = f"`check` of a NEON dot product under qemu, n up to {LONGEST}"
    yield Line(work, *rates, native / neon, "× the speed", ("≥", 0.1))


def start(setting: Setting) -> Iterator[Line]:
    cold, warm, *compiles = race(
        partial(check, setting, DOT, "--cases", "1000", cold=True),
        partial(check, setting, DOT, "--cases", "1000"),
        *(partial(compile_library, cc, DOT, setting.scratch / "plain.so") for cc in COMPILERS),
    )
    yield slowdown("first verdict, empty cache", cold, "its two compiles", sum(compiles), ("≤", 2))
    yield slowdown("first verdict, warm cache", warm, "the quicker one", min(compiles), ("<", 1))
    check(setting, DOT)
    (default,) = race(partial(check, setting, DOT, "-j", "1"))
    yield slowdown("a default check, warm cache, one job", default, "the allowance of", 1, ("≤", 1))
