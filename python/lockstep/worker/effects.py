"""What a call may change besides its arguments. It is compared, and then undone."""

import copy
from typing import Any

from lockstep.values.model import Unusable
from lockstep.values.tensors import from_torch
from lockstep.worker.reach import Reach


def has_changed(before: Any, now: Any) -> bool:
    old, new = from_torch(before), from_torch(now)
    return bool(old.shape != new.shape or old.tobytes() != new.tobytes())


class Effects:
    """The named globals of the function's module, and the buffers of its models."""

    def __init__(self, reach: Reach, names: list[str]) -> None:
        self.reach = reach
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
        self.exist = bool(self.globals or self.buffers)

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
        return {**buffers, **{name: home.get(name) for name, home in self.homes.items()}}

    def undo(self) -> None:
        for name, home in self.homes.items():
            home[name] = self.globals[name]
        for part, name, buffer, before in self.buffers:
            if getattr(part, name, None) is not buffer:
                setattr(part, name, buffer)
            if has_changed(before, buffer):
                if buffer.shape != before.shape:
                    buffer.resize_(before.shape)
                buffer.detach().copy_(before)
