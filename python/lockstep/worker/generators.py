"""The global random generators, which start alike in every call."""

import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

SEED = 0


def seed_generators() -> None:
    random.seed(SEED)
    np.random.seed(SEED)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(SEED)
        if torch.cuda.is_initialized():
            torch.cuda.manual_seed_all(SEED)
    # Numba has generators of its own, which give the same numbers from the same seed.
    if numba := sys.modules.get("numba._helperlib"):
        numba.rnd_seed(numba.rnd_get_np_state_ptr(), SEED)
        numba.rnd_set_state(numba.rnd_get_py_state_ptr(), PYTHON_STATE)


def numba_state_of_python() -> tuple[int, list[int]]:
    *words, position = random.Random(SEED).getstate()[1]
    return position, words


PYTHON_STATE = numba_state_of_python()


@contextmanager
def generators_kept() -> Iterator[None]:
    states: list[tuple[Any, Any]] = [(random.setstate, random.getstate())]
    states.append((np.random.set_state, np.random.get_state()))
    if torch := sys.modules.get("torch"):
        states.append((torch.set_rng_state, torch.get_rng_state()))
        if torch.cuda.is_initialized():
            states.append((torch.cuda.set_rng_state_all, torch.cuda.get_rng_state_all()))
    if numba := sys.modules.get("numba._helperlib"):
        for address in (numba.rnd_get_np_state_ptr(), numba.rnd_get_py_state_ptr()):
            states.append((partial(numba.rnd_set_state, address), numba.rnd_get_state(address)))
    try:
        yield
    finally:
        for restore, state in states:
            restore(state)
