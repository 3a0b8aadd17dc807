"""Backward passes: torch's autograd, or a function of the user's."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from lockstep_arrays import Loans, from_torch, is_float, is_tensor, map_leaves, to_torch
from lockstep_binding import Binding, Returns, Slot, bind_parameters
from lockstep_convert import Type, fields_of, innermost
from lockstep_model import Function
from lockstep_wire import DTYPES, Custom

GRADIENT_PREFIXES = ("d", "grad_", "d_")
RETURNED = "ret"


def weighted_tensors(output: Any, weight: Any) -> Iterator[tuple[Any, Any]]:
    """The tensors in an output that autograd has tracked, each with its gradient."""
    if weight is None:
        return
    if is_tensor(output):
        if output.requires_grad:
            yield output, to_torch(np.asarray(weight)).reshape(output.shape).to(output)
    elif isinstance(weight, Custom):
        yield from weighted_tensors(output.parts, weight.parts)
    elif isinstance(weight, dict):
        fields = fields_of(output, list(weight), "an output")
        for key, part in weight.items():
            yield from weighted_tensors(fields[key], part)
    elif isinstance(output, (list, tuple)) and output:
        parts = weight.reshape(len(output), -1) if isinstance(weight, np.ndarray) else weight
        for item, part in zip(output, parts):
            yield from weighted_tensors(item, part)


def autograd(outputs: list[tuple[Any, Any]], inputs: Any, loans: Loans) -> Any:
    """The gradients of `inputs`, in their structure, with None wherever there is none."""
    pairs = [pair for output, weight in outputs for pair in weighted_tensors(output, weight)]
    found: dict[int, Any] = {}
    if pairs and loans.leaves:
        tensors, weights = zip(*pairs)
        # Unlike backward(), this adds nothing to the .grad of a model's own parameters. The graph
        # is retained because a part of it may have been built on import, and serve every call.
        gradients = sys.modules["torch"].autograd.grad(
            tensors, list(loans.leaves.values()), weights, retain_graph=True, allow_unused=True
        )
        found = dict(zip(loans.leaves, map(from_torch, gradients)))

    def gradients_in(value: Any) -> Any:
        used: list[bool] = []
        map_leaves(value, lambda leaf: used.append(found.get(id(leaf)) is not None))
        return map_leaves(value, lambda leaf: found.get(id(leaf))) if any(used) else None

    args, kwargs = inputs
    return tuple(map(gradients_in, args)), {key: gradients_in(kwargs[key]) for key in kwargs}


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
        bound = bind_parameters(function, [*values, *given])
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
