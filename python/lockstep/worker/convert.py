"""Giving what a function returned the type and shape that C has for it."""

from typing import Any

import numpy as np

from lockstep.values.model import DTYPES, Array, Unusable, is_float
from lockstep.values.tensors import as_array, from_torch
from lockstep.worker.loans import cast, map_leaves, widen

Type = dict[str, Any]


def innermost(c_type: Type) -> Type:
    while "element" in c_type:
        c_type = c_type["element"]
    return c_type


def blank(c_type: Type) -> Any:
    """A value of the form that a result of this type has."""
    if c_type["kind"] == "struct":
        return {name: blank(field) for name, field in c_type["fields"].items()}
    if c_type["kind"] == "number":
        dtype = DTYPES[c_type["dtype"]]
        return np.zeros((), dtype) if is_float(dtype) else 0
    if c_type["kind"] != "array":
        return None
    items = [blank(c_type["element"]) for _ in range(c_type["length"])]
    leaf = innermost(c_type)
    return np.array(items, DTYPES[leaf["dtype"]]) if leaf["kind"] == "number" else items


def describe(value: Any) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"


def check_integer(number: Any, c_type: Type, name: str) -> int:
    """Raises as Python would: whether a number fits depends on the input, so it is a finding."""
    if isinstance(number, float) and not number.is_integer():
        raise ValueError(f"{name} is {number}, but is an integer in C")
    bits = 1 if c_type["dtype"] == "bool" else c_type["bits"]
    least = -(1 << bits - 1) if c_type["dtype"].startswith("i") else 0
    most = least + (1 << bits) - 1
    if not least <= number <= most:
        raise OverflowError(f"{name} is {number}, but its C type holds {least}..{most}")
    return int(number)


def as_numbers(value: Any, dtype: Any, name: str) -> Array:
    if isinstance(value, (str, bytes, bytearray)) and dtype.itemsize == 1:
        data = value.encode(errors="surrogateescape") if isinstance(value, str) else value
        return np.frombuffer(data, dtype)
    # Left to itself, NumPy would turn a list with large integers into floats.
    exact = isinstance(value, (list, tuple)) and not is_float(dtype)
    try:
        array = np.asarray(map_leaves(value, from_torch), object if exact else None)
    except ValueError as problem:
        raise Unusable(f"it gave no array for {name}: {problem}") from problem
    if array.dtype == dtype:
        return array
    array = widen(array)
    if array.dtype.kind == "O" and all(np.asarray(item).ndim == 0 for item in array.flat):
        items = [np.asarray(item).item() for item in array.flat]
        if all(isinstance(item, (int, float)) for item in items):
            return np.array(items, object).reshape(array.shape)
    if array.dtype.kind == "c" and dtype.kind != "c":
        raise Unusable(f"it gave complex numbers for {name}, which is real in C")
    if array.dtype.kind not in "biufc":
        raise Unusable(f"it gave {describe(value)} for {name}, where C has numbers")
    return array


def check_shape(given: tuple[int, ...], wanted: tuple[int, ...], name: str) -> None:
    """Either may be flat. Two other shapes that differ are most likely a transposition."""
    long_axes = [[extent for extent in shape if extent != 1] for shape in (given, wanted)]
    is_flat = min(len(given), len(wanted)) <= 1 or 0 in wanted
    counts = [int(np.prod(shape)) for shape in (given, wanted)]
    if counts[0] != counts[1] or not (is_flat or long_axes[0] == long_axes[1]):
        raise Unusable(
            f"it gave {counts[0]} elements of shape {list(given)} for {name}, "
            f"which has {counts[1]} of shape {list(wanted)} in C"
        )


def convert_array(value: Any, c_type: Type, like: Array, name: str) -> Array:
    array = as_numbers(value, like.dtype, name)
    if array.shape != like.shape:
        check_shape(array.shape, like.shape, name)
    if like.dtype.kind in "biu" and array.dtype != like.dtype and array.size:
        numbers = array.reshape(-1).tolist()
        for number in (min(numbers), max(numbers)) if array.dtype.kind in "biu" else numbers:
            check_integer(number, c_type, f"an element of {name}")
    return cast(array, like.dtype).reshape(like.shape)


def convert_integer(value: Any, c_type: Type, name: str) -> int:
    array = as_numbers(value, DTYPES[c_type["dtype"]], name)
    check_shape(array.shape, (), name)
    number = check_integer(array.item(), c_type, name)
    return bool(number) if c_type["dtype"] == "bool" else number


def fields_of(value: Any, names: list[str], name: str) -> dict[str, Any]:
    """A struct may be a dict, an object with attributes, or its fields in order."""
    if isinstance(value, dict):
        if set(value) == set(names):
            return value
    elif all(hasattr(value, field) for field in names):
        return {field: getattr(value, field) for field in names}
    elif isinstance(value, (list, tuple)) and len(value) == len(names):
        return dict(zip(names, value))
    given = f"the keys {list(value)}" if isinstance(value, dict) else describe(value)
    raise Unusable(f"it gave {given} for {name}, a struct of {', '.join(names)}")


def convert(value: Any, c_type: Type, like: Any, name: str) -> Any:
    """A new value of the same form as `like`."""
    c_type = innermost(c_type)
    if isinstance(like, np.ndarray):
        return convert_array(value, c_type, like, name)
    if isinstance(like, int):
        return convert_integer(value, c_type, name)
    if isinstance(like, dict):
        fields = fields_of(value, list(like), name)
        return {
            field: convert(fields[field], c_type["fields"][field], like[field], f"{name}.{field}")
            for field in like
        }
    if isinstance(like, list):
        if not isinstance(value, (list, tuple)) or len(value) != len(like):
            raise Unusable(f"it gave {describe(value)} for {name}, not a list of {len(like)}")
        return [convert(value[i], c_type, item, f"{name}[{i}]") for i, item in enumerate(like)]
    if isinstance(value, bytes) and not isinstance(like, bytes):
        return value.decode(errors="surrogateescape")
    if value is None or isinstance(value, (str, bytes)):
        return value
    raise Unusable(f"it gave {describe(value)} for {name}, which takes a string or None")


def differences(value: Any, like: Any, name: str) -> list[str]:
    """What convert() would change of the form of an array or a float."""
    if not isinstance(like, np.ndarray):
        return []
    array = np.asarray(value) if isinstance(value, (int, float)) else as_array(value)
    if array is None:
        return [f"a {type(value).__name__} for {name}"]
    found = []
    if array.dtype != like.dtype:
        found.append(f"{array.dtype.names[0] if array.dtype.names else array.dtype} for {name}")
    if array.ndim != like.ndim:
        found.append(f"a shape of rank {array.ndim} for {name}")
    elif array.shape != like.shape:
        found.append(f"other axes of length 1 for {name}")
    return found
