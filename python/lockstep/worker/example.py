"""The objects of a call that the user gave.

The library sends a call back, perhaps with its numbers moved to measure noise. Each run then gets
a deep copy of the user's own objects, with those numbers in its tensors.
"""

import copy
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from lockstep.values.model import Array, Unusable, is_float
from lockstep.values.objects import is_typed_container, parts_of
from lockstep.values.tensors import is_jax, is_jax_key, is_plain_torch, is_torch, share_with_torch
from lockstep.values.write import ArgumentLender
from lockstep.worker.loans import Loans, map_leaves
from lockstep.worker.weights import gradients_if_changed

WITHOUT_TENSORS = (type(None), str, bytes, int, float, set, np.ndarray, np.generic)


def tensors_in(value: Any, place: str) -> Iterator[tuple[str, Any]]:
    """The torch tensors at any depth, each with where it lies."""
    if is_torch(value):
        yield place, value
    elif type(value) in (list, tuple):
        for index, item in enumerate(value):
            yield from tensors_in(item, f"{place}[{index}]")
    elif type(value) is dict:
        for index, (key, item) in enumerate(value.items()):
            yield from tensors_in(item, f"{place}.{key if isinstance(key, str) else index}")
    elif not isinstance(value, WITHOUT_TENSORS) and not is_jax(value):
        yield from tensors_in(parts_of(value), place)


def torch_view(array: Array, dtype: Any, storages: dict[int, Any]) -> Any:
    """Views of one buffer get one storage, by which torch.compile tells that they overlap."""
    if array.base is None or not array.size:
        return share_with_torch(array)
    torch = sys.modules["torch"]
    memory = storages.setdefault(id(array.base), torch.from_numpy(array.base.reshape(-1)))
    offset, rest = divmod(array.ctypes.data - array.base.ctypes.data, array.itemsize)
    if rest or array.base.nbytes % array.itemsize:
        return share_with_torch(array)
    strides = [stride // array.itemsize for stride in array.strides]
    return memory.view(dtype).as_strided(array.shape, strides, offset)


def copy_of(value: Any) -> Any:
    """Numba's containers cannot be pickled, which a deep copy relies on."""
    if not is_typed_container(value):
        return copy.deepcopy(value)
    copied = value.copy()
    for key in list(value) if isinstance(value, Mapping) else range(len(value)):
        copied[key] = copy_of(value[key])
    return copied


class Example:
    def __init__(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.args, self.kwargs = args, kwargs
        self.lender = ArgumentLender()
        self.calls = self.lender.encode([{"args": args, "kwargs": kwargs, "globals": {}}])
        self.originals = self.lender.originals
        # The user's choice, if they made one: torch refuses to track some inputs, such as targets.
        self.tracks_all = not any(is_torch(each) and each.requires_grad for each in self.originals)
        self.leaves: dict[int, tuple[str, Any]] = {}  # By id(), those that backward() may reach.
        if not self.tracks_all:
            for place, each in (*tensors_in(args, "args"), *tensors_in(kwargs, "kwargs")):
                if is_plain_torch(each) and each.requires_grad and each.is_leaf:
                    self.leaves.setdefault(id(each), (place, each))

    def gradients(self, loans: Loans) -> Any:
        """The .grad that a call has left on its arguments, or None if it changed none."""
        kept = [(place, each) for place, each in self.leaves.values() if id(each) in loans.copies]
        now = {place: loans.copies[id(each)] for place, each in kept}
        return gradients_if_changed(now, (each.grad for _, each in kept))

    def form(self) -> str | None:
        if any(map(is_torch, self.originals)):
            return "torch"
        if any(map(is_jax, self.originals)):
            return "jax"
        return "numpy" if self.originals else None

    def for_torch(
        self, original: Any, array: Array, loans: Loans, track: bool, storages: dict[int, Any]
    ) -> Any:
        tensor = torch_view(array, original.dtype, storages).to(original.device)
        tracked = original.requires_grad or track and self.tracks_all and is_float(array.dtype)
        if type(original) is not sys.modules["torch"].Tensor:
            tensor = type(original)(tensor, tracked)
            if tracked:
                loans.leaves[id(tensor)] = tensor
            return tensor
        if tracked and (track or not original.is_leaf):
            return loans.track(tensor)
        return tensor.detach().requires_grad_() if tracked else tensor

    def lend(self, call: Any, loans: Loans, form: str, track: bool) -> tuple[Any, Any]:
        """The objects to call with, and `call` with their tensors in the place of its arrays."""
        originals = iter(self.originals)
        is_for_jax = form == "jax" and self.form() == "numpy"  # So that it can differentiate.
        memo: dict[int, Any] = {}
        storages: dict[int, Any] = {}

        def stand_in(array: Any) -> Any:
            if not isinstance(array, np.ndarray):
                return array
            original = next(originals)
            if id(original) in memo:
                pass
            elif is_plain_torch(original):
                memo[id(original)] = self.for_torch(original, array, loans, track, storages)
                if original.is_leaf and (tensor := memo[id(original)]).is_leaf:
                    tensor.grad = None if original.grad is None else original.grad.detach().clone()
                    loans.copies[id(original)] = tensor
            elif is_jax(original) and not is_jax_key(original) or is_for_jax:
                memo[id(original)] = loans.lend_to_jax(array)
            elif type(original) is np.ndarray or isinstance(original, np.generic):
                is_same = original.dtype.isnative and original.itemsize == array.itemsize
                own = array.view(original.dtype) if is_same else array.astype(original.dtype)
                if type(original) is np.ndarray and not original.flags.writeable:
                    own.flags.writeable = False
                memo[id(original)] = own if type(original) is np.ndarray else own[()]
            return memo.get(id(original))

        lent = map_leaves(call, stand_in)
        memo.update({id(each): copy_of(each) for each in self.lender.typed})
        try:
            return copy.deepcopy((self.args, self.kwargs), memo), lent
        except Exception as problem:
            raise Unusable(
                f"an argument cannot be copied ({problem}): let the function close over it"
            ) from problem
