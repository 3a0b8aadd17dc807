"""What training changes: weights, their .grad, and the state of optimisers."""

import sys
from collections.abc import Container, Iterable, Iterator, Mapping
from types import ModuleType
from typing import Any

from lockstep.values.tensors import from_torch, is_module, is_plain_torch


def has_changed(before: Any, now: Any) -> bool:
    if before is None or now is None:
        return before is not now
    is_usual = is_plain_torch(now) and now.element_size() > 1 and now.dtype == before.dtype
    if is_usual and now.device == before.device and now.equal(before):  # It copies nothing.
        return False
    old, new = from_torch(before), from_torch(now)
    return bool(old.shape != new.shape or old.tobytes() != new.tobytes())


def gradients_if_changed(tensors: Mapping[str, Any], before: Iterable[Any]) -> Any:
    """All or none, and zeros for None, since rounding or a JIT may decide whether one changes."""
    if not any(map(has_changed, before, (each.grad for each in tensors.values()))):
        return None
    return {
        name: each.new_zeros(each.shape) if each.grad is None else each.grad
        for name, each in tensors.items()
    }


def is_optimiser(thing: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(thing, torch.optim.Optimizer)


def weights_of(thing: Any) -> list[Any]:
    if is_module(thing):
        return list(thing.parameters())
    if is_optimiser(thing):
        return [each for group in thing.param_groups for each in group["params"]]
    return [thing] if is_plain_torch(thing) and thing.requires_grad and thing.is_leaf else []


def trainable_in(things: Iterable[Any]) -> Iterator[Any]:
    """The models, optimisers and weights among them, or that one holds, as a trainer does."""
    if "torch" not in sys.modules:
        return
    for thing in things:
        if weights_of(thing):
            yield thing
        elif not isinstance(thing, (type, ModuleType)):
            yield from filter(weights_of, list(getattr(thing, "__dict__", {}).values()))


class Snapshot:
    """Restores in place, as compiled code relies on the identity of what it has seen."""

    def __init__(self, things: Iterable[Any]) -> None:
        self.numbers: dict[int, tuple[Any, Any, Any]] = {}  # A tensor, its memory and a copy.
        self.gradients: list[tuple[Any, Any]] = []
        self.containers: list[tuple[Any, Any]] = []
        for thing in things:
            self.keep([thing.state, thing.param_groups] if is_optimiser(thing) else thing)

    def keep(self, value: Any) -> None:
        if isinstance(value, (dict, list)):
            self.containers.append((value, value.copy()))
            for item in value.values() if isinstance(value, dict) else value:
                self.keep(item)
        elif is_plain_torch(value) and not value.is_meta and id(value) not in self.numbers:
            self.numbers[id(value)] = value, value.data, value.detach().clone()
            if value.is_leaf:
                self.gradients.append((value, value.grad))
                self.keep(value.grad)

    def before(self, tensor: Any) -> Any:
        return self.numbers[id(tensor)][2] if id(tensor) in self.numbers else tensor

    def restore(self, unchanged: Container[int] = ()) -> None:
        for container, items in self.containers:
            if isinstance(container, dict):
                container.clear()
                container.update(items)
            else:
                container[:] = items
        for tensor, memory, before in self.numbers.values():
            if tensor.data_ptr() != memory.data_ptr():
                tensor.data = memory
            if id(tensor) not in unchanged and has_changed(before, memory):
                memory.copy_(before)
        for tensor, gradient in self.gradients:
            if tensor.grad is not gradient:
                tensor.grad = gradient


class Weights:
    """Those that are compared start alike in every call.

    The rest are put back only when the check ends. A wrong update of them then shows as a result
    that varies, where undoing it after each call would hide it.
    """

    def __init__(self, compared: Mapping[str, Any], reached: Iterable[Any]) -> None:
        self.compared = {k: v for k, v in compared.items() if is_plain_torch(v) and not v.is_meta}
        own = set(map(id, self.compared.values()))
        things = list(trainable_in(reached))
        optimisers = list(filter(is_optimiser, things))
        theirs = [each for each in optimisers if own.issuperset(map(id, weights_of(each)))]
        others = [each for thing in things for each in weights_of(thing) if id(each) not in own]
        self.for_call = Snapshot([*self.compared.values(), *theirs])
        self.for_check = Snapshot([*others, *(each for each in optimisers if each not in theirs)])
        self.gradients = [self.for_call.before(each.grad) for each in self.compared.values()]
        self.unchanged: set[int] = set()  # As read() found, which spares undo() a second look.

    def undo(self) -> None:
        self.for_call.restore(self.unchanged)
        self.unchanged = set()

    def read(self) -> dict[str, Any]:
        """Two models may start with other numbers, so weights are None until one changes."""
        if not self.compared:
            return {}
        changed = any(has_changed(self.for_call.before(w), w) for w in self.compared.values())
        self.unchanged = set() if changed else set(map(id, self.compared.values()))
        return {
            "model.weights": self.compared if changed else None,
            "model.grad": gradients_if_changed(self.compared, self.gradients),
        }
