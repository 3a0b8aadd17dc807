"""Comparing containers."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from library import ATOL, LIST, RTOL, SET, Array, Library, Value, nearby, normal
from measure import Line, Setting, duration, expect, passes, race, speedup

LAYERS, TENSORS, LENGTH = 100, 100, 64
SMALL, LARGE = 10**4, 10**6
# Linear time has the exponent 1 and quadratic 2. The rest allows for leaving the caches.
LINEAR_EXPONENT = 1.3


def torch_tree(array: Array) -> object:
    import torch

    return {f"layer{i}": list(torch.from_numpy(layer)) for i, layer in enumerate(array)}


def tree(setting: Setting) -> Iterator[Line]:
    import torch

    library = Library(setting.build)
    reference = normal(LAYERS, TENSORS, LENGTH)
    candidate = nearby(reference)

    def our_tree(array: Array) -> Value:
        layers = (library.container(LIST, map(library.view, layer)) for layer in array)
        return library.dict((f"layer{i}", layer) for i, layer in enumerate(layers))

    ours = partial(library.compare, (our_tree(reference), our_tree(candidate)))
    trees = torch_tree(candidate), torch_tree(reference)
    theirs = partial(passes, partial(torch.testing.assert_close, *trees, rtol=RTOL, atol=ATOL))
    expect(ours() == (reference.size, 0) and theirs(), "both pass close trees")
    our_time, their_time = race(ours, theirs)
    candidate[-1, -1, -1] += 1
    expect(ours() == (reference.size, 1) and not theirs(), "both find one wrong element")
    work = f"a tree of {LAYERS * TENSORS:,} tensors of {LENGTH} f32"
    yield speedup(work, our_time, "PyTorch `assert_close`", their_time, 100)


def dicts(library: Library, count: int) -> list[Value]:
    return [library.dict((f"key{i}", library.number(i)) for i in range(count)) for _ in range(2)]


def sets(library: Library, count: int) -> list[Value]:
    orders = range(count), np.random.default_rng(0).permutation(count).tolist()
    return [library.container(SET, map(library.number, order)) for order in orders]


def growth_of(library: Library, what: str, make: Callable[[Library, int], list[Value]]) -> Line:
    pairs = {count: make(library, count) for count in (SMALL, LARGE)}
    for count, pair in pairs.items():
        expect(library.compare(pair) == (count, 0), f"{what} agree")
    small, large = race(*(partial(library.compare, pair) for pair in pairs.values()))
    library.free(*pairs[SMALL], *pairs[LARGE])
    exponent = math.log(large / small, LARGE / SMALL)
    against, target = f"10^4 members {duration(small)}", ("≤", LINEAR_EXPONENT)
    work = f"{what}, 10^6 members"
    return Line(work, duration(large), against, exponent, "as the exponent of growth", target)


def growth(setting: Setting) -> Iterator[Line]:
    library = Library(setting.build)
    yield growth_of(library, "dicts", dicts)
    yield growth_of(library, "sets in two orders", sets)
