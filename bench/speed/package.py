"""The Python package, on the objects that a test holds."""
# mypy: disable-error-code="misc"

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from checks import LONGEST, byte_pairs, float_pairs, hypothesis_run, rate_line
from library import ATOL, RTOL, Array, nearby, normal
from measure import Line, Setting, expect, passes, race, speedup
from trees import LAYERS, LENGTH, TENSORS, torch_tree

CASES = 10_000


def load_package(setting: Setting) -> Any:
    sys.path.insert(0, str(setting.build / "python"))
    import lockstep

    return lockstep


def tree(setting: Setting) -> Iterator[Line]:
    import torch

    reference = normal(LAYERS, TENSORS, LENGTH)
    candidate = nearby(reference)
    trees = torch_tree(reference), torch_tree(candidate)
    ours, theirs = (
        partial(passes, partial(compare, *trees, rtol=RTOL, atol=ATOL))
        for compare in (load_package(setting).assert_close, torch.testing.assert_close)
    )
    expect(ours() and theirs(), "both pass close trees")
    our_time, their_time = race(ours, theirs)
    candidate[-1, -1, -1] += 1
    expect(not ours() and not theirs(), "both find one wrong element")
    work = f"from Python, a tree of {LAYERS * TENSORS:,} torch tensors"
    yield speedup(work, our_time, "PyTorch `assert_close`", their_time, 10)


def squared_difference(x: Array, y: Array) -> Any:
    return np.square(x - y)


def squared_swapped(x: Array, y: Array) -> Any:
    difference = y - x
    return difference * difference


def squared_without_tail(x: Array, y: Array) -> Any:
    return squared_swapped(x, y) * (np.arange(len(x)) < len(x) // 8 * 8)


def search(setting: Setting) -> Iterator[Line]:
    lockstep = load_package(setting)
    inputs = "f32 x[n]=-1e6..1e6", "f32 y[n]=-1e6..1e6", f"n=0..{LONGEST}"

    def ours(candidate: Callable[[Array, Array], Array]) -> None:
        out = setting.scratch / "python"
        report = lockstep.check(squared_difference, candidate, *inputs, cases=CASES, out=out)
        expect(report["cases"] == CASES, f"lockstep runs {CASES} cases")

    def theirs(candidate: Callable[[Array, Array], Array], pairs: Any) -> Callable[[], None]:
        def agree(x: Array, y: Array) -> None:
            assert np.allclose(candidate(x, y), squared_difference(x, y), RTOL, ATOL)

        return hypothesis_run(agree, pairs)

    strategies = float_pairs(), byte_pairs()
    expect(not passes(partial(ours, squared_without_tail)), "lockstep finds the fault")
    for pairs in strategies:
        expect(not passes(theirs(squared_without_tail, pairs)), "Hypothesis finds the fault")
    our_time, on_floats, on_bytes = race(
        partial(ours, squared_swapped), *(theirs(squared_swapped, pairs) for pairs in strategies)
    )
    work = f"from Python, `check` of two NumPy functions, n up to {LONGEST}"
    yield rate_line(work, CASES / our_time, "Hypothesis", on_floats, ("≥", 10))
    yield rate_line(work, CASES / our_time, "Hypothesis on raw bytes", on_bytes, None)
