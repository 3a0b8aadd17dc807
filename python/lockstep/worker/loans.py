"""Lending a call's tensors to a function in the form that it wants, and taking them back."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from lockstep.values.model import BF16, Array, Custom, check_depth, is_float
from lockstep.values.tensors import from_torch, share_with_torch, to_jax

BF16_SHIFT = 16
BF16_QUIET_BIT = 0x40


class Struct(dict[str, Any]):
    """A C struct, whose fields can be read and set both as s["x"] and as s.x."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"the struct has no field {name}, only {', '.join(self)}")
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def map_leaves(value: Any, change: Callable[[Any], Any], struct: Any = dict, depth: int = 0) -> Any:
    check_depth(depth)
    if isinstance(value, dict):
        return struct({k: map_leaves(v, change, struct, depth + 1) for k, v in value.items()})
    if isinstance(value, (list, tuple)):
        items = [map_leaves(item, change, struct, depth + 1) for item in value]
        return items if isinstance(value, list) else tuple(items)
    if isinstance(value, Custom):
        return Custom(value.name, map_leaves(value.parts, change, struct, depth + 1))
    return change(value)


def widen(array: Array) -> Array:
    """bf16 as the same numbers in f32; any other array as it is."""
    if not array.dtype.names or array.dtype != BF16:
        return array
    return np.asarray(array["bf16"].astype(np.uint32) << np.uint32(BF16_SHIFT)).view(np.float32)


def round_to_bf16(array: Array) -> Array:
    single = array.astype(np.float32).reshape(-1)
    bits = single.view(np.uint32)
    upper = bits >> BF16_SHIFT
    ties_to_even = (bits + (1 << BF16_SHIFT - 1) - 1 + (upper & 1)) >> BF16_SHIFT
    rounded = np.where(np.isnan(single), upper | BF16_QUIET_BIT, ties_to_even)
    return rounded.astype(np.uint16).view(BF16).reshape(array.shape)


def cast(array: Array, dtype: Any) -> Array:
    """A new array."""
    if array.dtype == dtype:
        return array.copy()
    return round_to_bf16(array) if dtype == BF16 else widen(array).astype(dtype)


def to_torch(array: Array) -> Any:
    """Shares the array's memory where torch has the dtype and the strides."""
    if any(stride < 0 for stride in array.strides):
        array = array.copy()
    if array.dtype.kind == "u" and array.itemsize > 1:
        signed = array.astype(np.int64)
        return array if (signed < 0).any() else share_with_torch(signed)
    try:
        return share_with_torch(array)
    except AttributeError:  # fp8, before PyTorch 2.1.
        return array


class Loans:
    """The arrays of one call, and what stands for each of them in the function."""

    def __init__(self, tracers: dict[int, Any] | None = None) -> None:
        self.by_stand_in: dict[int, tuple[Any, Array]] = {}
        self.immutable: dict[int, tuple[Any, Array]] = {}  # Likewise, for JAX's.
        self.leaves: dict[int, Any] = {}  # By id() of a stand-in that autograd tracks.
        self.copies: dict[int, Any] = {}  # By id() of a leaf of the user's, its stand-in.
        self.tracers = tracers or {}  # By id() of an array, what jax.vjp has made for it.

    def lend(self, value: Any, form: str, track: bool = False, struct: Any = dict) -> Any:
        if type(value) is np.ndarray:
            return self.lend_leaf(value, form, track)
        return map_leaves(value, lambda leaf: self.lend_leaf(leaf, form, track), struct)

    def track(self, tensor: Any) -> Any:
        leaf = tensor.clone().requires_grad_()
        stand_in = leaf.clone()  # Autograd lets nothing change a leaf in place.
        self.leaves[id(stand_in)] = leaf
        return stand_in

    def lend_to_jax(self, array: Array) -> Any:
        stand_in = self.tracers[id(array)] if id(array) in self.tracers else to_jax(array)
        if stand_in.dtype.itemsize < array.itemsize:
            text = f"JAX narrows {array.dtype} to {stand_in.dtype} unless jax_enable_x64 is set"
            warnings.warn(text, stacklevel=1)
        self.immutable[id(stand_in)] = (stand_in, array)
        return stand_in

    def lend_leaf(self, array: Any, form: str, track: bool) -> Any:
        if not isinstance(array, np.ndarray):
            return array
        if form == "jax":
            return self.lend_to_jax(array)
        stand_in = to_torch(array) if form == "torch" else widen(array)
        if stand_in is not array:
            if track and form == "torch" and is_float(array.dtype):
                stand_in = self.track(stand_in)
            self.by_stand_in[id(stand_in)] = (stand_in, array)
        return stand_in

    def settle(self) -> None:
        """Carries changes in place back to the arrays, reading all first as some may alias."""
        changes = []
        for stand_in, array in self.by_stand_in.values():
            now = from_torch(stand_in)
            if now.size == array.size and not np.may_share_memory(now, array):
                now = cast(now, array.dtype).reshape(array.shape)
                if now.tobytes() != array.tobytes():
                    changes.append((array, now))
        for array, now in changes:
            array[...] = now

    def take_back(self, value: Any) -> Any:
        """The value with arrays for its stand-ins and tensors."""

        def original(leaf: Any) -> Any:
            loan = self.by_stand_in.get(id(leaf)) or self.immutable.get(id(leaf))
            return loan[1] if loan else from_torch(leaf)

        return map_leaves(value, original)
