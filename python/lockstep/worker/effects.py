"""What a call may change besides its arguments. It is compared, and then undone."""

import copy
from collections.abc import Sequence
from typing import Any

from lockstep.values.model import Unusable
from lockstep.worker.reach import Reach
from lockstep.worker.weights import Weights, has_changed


class Effects:
    """The named globals of the function's module, and the state of its models."""

    def __init__(self, reach: Reach, names: list[str], weights: Sequence[str] | None) -> None:
        """`weights` names those of its model that the other side has too, if that is known."""
        self.reach = reach
        own = reach.parameters()
        self.weights = Weights(
            own if weights is None else {k: own[k] for k in weights}, reach.objects
        )
        homes = {name: [each for each in reach.namespaces if name in each] for name in names}
        self.homes = {name: found[0] for name, found in homes.items() if found}
        self.globals = {name: home[name] for name, home in self.homes.items()}
        parts = {id(part): part for model in reach.models for part in model.modules()}
        self.buffers = [
            (part, name, buffer, buffer.detach().clone())
            for part in parts.values()
            for name, buffer in part.named_buffers(recurse=False)
        ]
        saved = {id(buffer): before for _, _, buffer, before in self.buffers}
        self.compared = {name: saved[id(each)] for name, each in reach.buffers().items()}
        self.exist = bool(self.globals or self.buffers or self.weights.compared)

    def prepare(self) -> None:
        try:
            copies = copy.deepcopy(self.globals)
        except Exception as problem:
            raise Unusable(f"a global cannot be copied: {problem}") from problem
        for name, home in self.homes.items():
            home[name] = copies[name]

    def read(self) -> dict[str, Any]:
        """Two models may start with other numbers, so a buffer is None until it changes."""
        buffers = {
            name: now if has_changed(self.compared[name], now) else None
            for name, now in self.reach.buffers().items()
            if name in self.compared
        }
        named = {name: home.get(name) for name, home in self.homes.items()}
        return {**buffers, **self.weights.read(), **named}

    def undo(self) -> None:
        self.weights.undo()
        for name, home in self.homes.items():
            home[name] = self.globals[name]
        for part, name, buffer, before in self.buffers:
            if getattr(part, name, None) is not buffer:
                setattr(part, name, buffer)
            if has_changed(before, buffer):
                if buffer.shape != before.shape:
                    buffer.resize_(before.shape)
                buffer.detach().copy_(before)
