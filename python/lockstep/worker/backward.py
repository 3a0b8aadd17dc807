"""Backward passes: torch's autograd, jax.vjp, or a function of the user's."""

import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from lockstep.values.model import DTYPES, Custom, is_float
from lockstep.values.objects import CLASS, parts_of
from lockstep.values.tensors import as_array, from_torch, is_jax, is_torch, to_jax
from lockstep.worker.binding import Binding, Returns, Slot, bind_parameters, complete
from lockstep.worker.convert import Type, fields_of, innermost
from lockstep.worker.function import Function
from lockstep.worker.loans import Loans, map_leaves, to_torch

GRADIENT_PREFIXES = ("d", "grad_", "d_")
RETURNED = "ret"


def weighted_tensors(output: Any, weight: Any) -> Iterator[tuple[Any, Any]]:
    """The tensors in an output, each with its gradient as an array."""
    if weight is None:
        return
    if is_torch(output) or is_jax(output):
        yield output, np.asarray(weight).reshape(output.shape)
    elif isinstance(weight, Custom):
        yield from weighted_tensors(output.parts, weight.parts)
    elif isinstance(weight, dict):
        fields = parts_of(output) if CLASS in weight else output
        if not isinstance(fields, dict):
            fields = fields_of(output, list(weight), "an output")
        for key, part in weight.items():
            yield from weighted_tensors(fields[key], part)
    elif isinstance(output, (list, tuple)) and output:
        parts = weight.reshape(len(output), -1) if isinstance(weight, np.ndarray) else weight
        for item, part in zip(output, parts):
            yield from weighted_tensors(item, part)


def gradients_of(inputs: Any, found: dict[int, Any]) -> tuple[Any, dict[str, Any]]:
    """In the structure of the args and kwargs, with None wherever there is none."""

    def gradients_in(value: Any) -> Any:
        used: list[bool] = []
        map_leaves(value, lambda leaf: used.append(found.get(id(leaf)) is not None))
        return map_leaves(value, lambda leaf: found.get(id(leaf))) if any(used) else None

    args, kwargs = inputs
    return tuple(map(gradients_in, args)), {key: gradients_in(kwargs[key]) for key in kwargs}


def autograd(
    outputs: list[tuple[Any, Any]], leaves: dict[int, Any], is_strict: bool
) -> dict[int, Any]:
    """The gradient of each leaf, under its key."""
    torch = sys.modules["torch"]
    pairs = [
        (tensor, to_torch(gradient).to(tensor))
        for output, weight in outputs
        for tensor, gradient in weighted_tensors(output, weight)
        if is_torch(tensor) and tensor.requires_grad
    ]
    if not pairs or not leaves:
        return {}
    tensors, weights = zip(*pairs)
    # Unlike backward(), this adds nothing to the .grad of a model's own parameters. The graph is
    # retained for C's sake: a part of it may have been built on import, and serve every call. A
    # compiled graph may refuse to be.
    gradients = torch.autograd.grad(
        tensors, list(leaves.values()), weights, retain_graph=not is_strict, allow_unused=True
    )
    if is_strict:  # Where an input is unused, a JIT may give zeros for None.
        pairs = list(zip(leaves.values(), gradients))
        gradients = [torch.zeros_like(leaf) if each is None else each for leaf, each in pairs]
    return dict(zip(leaves, map(from_torch, gradients)))


def vjp(forward: Callable[[Loans], Any], weight: Any, loans: Loans) -> dict[int, Any]:
    """Runs the function again, traced. The gradients are by id() of the stand-ins in `loans`."""
    floats = {key: array for key, (_, array) in loans.immutable.items() if is_float(array.dtype)}
    weights: list[Any] = []

    def outputs(*tracers: Any) -> list[Any]:
        result = forward(Loans(dict(zip(map(id, floats.values()), tracers))))
        pairs = list(weighted_tensors(result, weight))
        weights.extend(to_jax(gradient).astype(tensor.dtype) for tensor, gradient in pairs)
        return [tensor for tensor, _ in pairs]

    _, pull_back = sys.modules["jax"].vjp(outputs, *map(to_jax, floats.values()))
    return dict(zip(floats, map(as_array, pull_back(weights))))


def has_gradient(c_type: Type) -> bool:
    leaf = innermost(c_type)
    if leaf["kind"] == "number":
        return is_float(DTYPES[leaf["dtype"]])
    return any(map(has_gradient, leaf.get("fields", {}).values()))


class BackwardBinding:
    """A backward function's parameters bind by name, as those of a C one do."""

    def __init__(self, function: Function, forward: Binding) -> None:
        self.function = function
        values = {slot.name: slot for slot in forward.parameters}
        if forward.result.type["kind"] != "void":
            values.setdefault(RETURNED, forward.result)
        outputs = forward.returns.choices[0]
        gradients = {
            prefix + name: slot
            for name, slot in values.items()
            for prefix in GRADIENT_PREFIXES
            if has_gradient(slot.type) and prefix + name not in values
        }
        given = {name: slot for name, slot in gradients.items() if slot in outputs}
        names = [*values, *given]
        bound = complete(function, bind_parameters(function, names), names)
        self.values = {key: values[name] for key, name in bound.items() if name in values}
        self.gradients = {key: given[name] for key, name in bound.items() if name in given}

        # The forward function's inputs, which the backward one gets as they were before it.
        self.read = {
            position: slot
            for position, slot in enumerate(forward.parameters)
            if slot in forward.taken.values() and slot.direction != "out"
        }
        inputs = [slot for slot in self.read.values() if has_gradient(slot.type)]
        buffers = [slot for slot in inputs if not slot.is_by_value()]
        keys: dict[str, Slot] = {k: s for k, s in {**values, **gradients}.items() if s in inputs}
        self.returns = Returns([inputs, buffers, []], keys)
