"""What is compared of an object that is no scalar, tensor or built-in container."""

import dataclasses
import enum
import inspect
from collections.abc import Mapping, MutableSequence
from collections.abc import Set as AbstractSet
from types import SimpleNamespace
from typing import Any

import numpy as np

from lockstep.values.tensors import is_module

CLASS = "__class__"
PICKLE_PROTOCOL = 4


def is_typed_container(value: Any) -> bool:
    return type(value).__module__.startswith("numba.typed.")


def by_name(attributes: dict[Any, Any]) -> dict[Any, Any]:
    """The order in which attributes were set is no part of an object's value."""
    is_named = all(isinstance(name, str) for name in attributes)
    return {name: attributes[name] for name in sorted(attributes)} if is_named else attributes


def pickled_state(value: Any) -> dict[str, Any] | None:
    """What copying the object would keep."""
    try:
        recipe = value.__reduce_ex__(PICKLE_PROTOCOL)
    except (TypeError, RuntimeError):
        return None
    if isinstance(recipe, str):  # The name of a constant, such as torch.float32.
        return {"name": recipe}
    _, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
    arguments = tuple(each for each in arguments if each is not type(value))
    parts = {"arguments": arguments, "items": list(items or ()), "pairs": dict(pairs or ())}
    fields = {name: part for name, part in parts.items() if part}
    if isinstance(state, dict):
        state = by_name(state)
    if isinstance(state, dict) and not fields:
        return state
    return (fields if state is None else {**fields, "state": state}) or None


def fields_of(value: Any) -> dict[str, Any] | None:
    if dataclasses.is_dataclass(value):
        return {each.name: getattr(value, each.name, None) for each in dataclasses.fields(value)}
    if isinstance(value, tuple):
        return dict(zip(value._fields, value))  # type: ignore[attr-defined]
    if is_module(value):
        return {**dict(value.named_parameters()), **dict(value.named_buffers())}
    if isinstance(value, SimpleNamespace):
        return by_name(vars(value))
    if isinstance(value, np.ma.MaskedArray):
        masked: Any = value
        return {"data": masked.filled(0), "mask": np.broadcast_to(masked.mask, masked.shape)}
    if isinstance(value, (np.ndarray, np.generic)):
        return {"dtype": str(value.dtype), "shape": value.shape, "items": value.tolist()}
    if isinstance(value, int):
        return {"hex": hex(value)}
    if inspect.isroutine(value) or inspect.ismodule(value):
        return None
    return pickled_state(value)


def parts_of(value: Any) -> Any:
    """A simpler value that stands for the object; None if it shows nothing of itself."""
    if isinstance(value, (enum.Enum, type, np.dtype)):
        return repr(value)
    if not dataclasses.is_dataclass(value):
        for plain in (str, bytes, float, list):
            if isinstance(value, plain):
                return plain(value)
        if isinstance(value, tuple) and not hasattr(value, "_fields"):
            return tuple(value)
        for kinds, plain in (
            (Mapping, dict),
            (AbstractSet, set),
            (bytearray, bytes),
            (MutableSequence, list),
        ):
            if isinstance(value, kinds):
                return plain(value)
    fields = fields_of(value)
    return None if fields is None else {CLASS: type(value).__name__, **fields}
