"""Lending a call's tensors to a function in the form that it wants, and taking them back."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from lockstep_wire import DTYPES, Array, Custom, check_depth

BF16 = DTYPES["bf16"]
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


def is_float(dtype: Any) -> bool:
    return bool(dtype.kind in "fc" or dtype == BF16)


def widen(array: Array) -> Array:
    """bf16 as the same numbers in f32; any other array as it is."""
    if array.dtype != BF16:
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


def is_tensor(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def to_torch(array: Array) -> Any:
    """Shares the array's memory where torch has the dtype and the strides."""
    torch = sys.modules["torch"]
    if any(stride < 0 for stride in array.strides):
        array = array.copy()
    if array.dtype == BF16:
        return torch.from_numpy(array.view(np.int16)).view(torch.bfloat16)
    if array.dtype.kind == "u" and array.itemsize > 1:
        signed = array.astype(np.int64)
        return array if (signed < 0).any() else torch.from_numpy(signed)
    return array if array.dtype.names else torch.from_numpy(array)


def from_torch(value: Any) -> Any:
    """A tensor as an array; anything else as it is."""
    if not is_tensor(value):
        return value
    torch = sys.modules["torch"]
    tensor = value.detach().cpu().resolve_conj().resolve_neg()
    if tensor.dtype == torch.bfloat16:
        return tensor.view(torch.int16).numpy().view(BF16)
    return tensor.numpy()


class Loans:
    """The arrays of one call, and what stands for each of them in the function."""

    def __init__(self) -> None:
        self.by_stand_in: dict[int, tuple[Any, Array]] = {}
        self.leaves: dict[int, Any] = {}  # By id() of a stand-in that autograd tracks.

    def lend(self, value: Any, form: str, track: bool = False, struct: Any = dict) -> Any:
        return map_leaves(value, lambda leaf: self.lend_leaf(leaf, form, track), struct)

    def lend_leaf(self, array: Any, form: str, track: bool) -> Any:
        if not isinstance(array, np.ndarray):
            return array
        stand_in = to_torch(array) if form == "torch" else widen(array)
        if track and form == "torch" and is_float(array.dtype):
            leaf = stand_in.clone().requires_grad_()
            stand_in = leaf.clone()  # Autograd lets nothing change a leaf in place.
            self.leaves[id(stand_in)] = leaf
        if stand_in is not array:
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
            loan = self.by_stand_in.get(id(leaf))
            return loan[1] if loan else from_torch(leaf)

        return map_leaves(value, original)
