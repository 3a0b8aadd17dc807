"""Recording the submodules of a model as the steps of a trace."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

from lockstep.values.tensors import from_torch, is_torch
from lockstep.worker.loans import map_leaves
from lockstep.worker.reach import Reach

Event = tuple[Any, ...]


@contextmanager
def recorded_steps(reach: Reach, events: list[Event]) -> Iterator[None]:
    seen = []  # Kept alive, so that no later tensor takes the address of one.

    def add(kind: str, leaf: Any) -> None:
        if is_torch(leaf):
            array = from_torch(leaf)
            seen.append(array)
            events.append((kind, array.copy(), array.ctypes.data))

    def begin(name: str, _module: Any, inputs: Any) -> None:
        events.append(("begin", name))
        map_leaves(inputs, partial(add, "input"))

    def end(name: str, _module: Any, _inputs: Any, output: Any) -> None:
        map_leaves(output, partial(add, "output"))
        events.append(("end", name))

    with ExitStack() as hooks:
        for name, module in reach.submodules().items():
            if not isinstance(module, sys.modules["torch"].jit.ScriptModule):  # It has no hooks.
                hooks.callback(module.register_forward_pre_hook(partial(begin, name)).remove)
                hooks.callback(module.register_forward_hook(partial(end, name)).remove)
        yield
