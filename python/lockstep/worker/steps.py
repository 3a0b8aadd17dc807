"""Recording the submodules of a model as the steps of a trace."""

import sys
from collections.abc import Iterator
from typing import Any

from lockstep.values.tensors import from_torch
from lockstep.worker.reach import Reach

Event = tuple[Any, ...]


def snapshots(value: Any, tensor_type: type) -> list[Any]:
    """Each tensor within it, beside a copy, since a later step may change it in place."""
    if isinstance(value, (list, tuple, dict)):
        items = value.values() if isinstance(value, dict) else value
        return [each for item in items for each in snapshots(item, tensor_type)]
    tensor: Any = value
    return [(tensor, tensor.detach().clone())] if isinstance(value, tensor_type) else []


def recompile() -> None:
    """Code that Dynamo has compiled does not notice that hooks come or go."""
    if "torch._dynamo" in sys.modules and hasattr(sys.modules["torch"], "compile"):
        sys.modules["torch._dynamo"].reset()


class Steps:
    """Serves both sides, which may share modules. Hooks stay for as long as calls are traced.

    They do only what torch.compile can take into its graph, so that a compiled model stays so.
    """

    def __init__(self) -> None:
        self.marks: list[tuple[int, bool, list[Any]]] = []
        self.hooks: dict[int, list[Any]] = {}  # By id() of a module.

    def hook(self, module: Any) -> None:
        key, marks, tensor_type = id(module), self.marks, sys.modules["torch"].Tensor

        def begin(_module: Any, inputs: Any) -> None:
            marks.append((key, True, snapshots(inputs, tensor_type)))

        def end(_module: Any, _inputs: Any, output: Any) -> None:
            marks.append((key, False, snapshots(output, tensor_type)))

        self.hooks[key] = [
            module.register_forward_pre_hook(begin),
            module.register_forward_hook(end),
        ]

    def start(self, reach: Reach) -> None:
        self.marks.clear()
        count = len(self.hooks)
        for module in reach.submodules().values():
            is_scripted = isinstance(module, sys.modules["torch"].jit.ScriptModule)  # No hooks.
            if id(module) not in self.hooks and not is_scripted:
                self.hook(module)
        if len(self.hooks) > count:
            recompile()

    def events(self, reach: Reach) -> Iterator[Event]:
        names = {id(module): name for name, module in reach.submodules().items()}
        seen = []  # Kept alive, so that no later array takes the address of one.
        for key, begins, tensors in (mark for mark in self.marks if mark[0] in names):
            if begins:
                yield "begin", names[key]
            for tensor, copy in tensors:
                seen.append(from_torch(tensor))
                yield "input" if begins else "output", from_torch(copy), seen[-1].ctypes.data
            if not begins:
                yield "end", names[key]

    def stop(self) -> None:
        if not self.hooks:
            return
        for handles in self.hooks.values():
            for handle in handles:
                handle.remove()
        self.hooks.clear()
        self.marks.clear()
        recompile()
