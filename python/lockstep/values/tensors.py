"""The tensors of PyTorch and JAX to and from arrays. Neither is imported unless the user has."""

import sys
from functools import cache
from typing import Any

import numpy as np

from lockstep.values.dlpack import from_dlpack
from lockstep.values.model import CODES, RECORD_NAMES, RECORDS, Array, Unusable


def is_torch(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.Tensor)


def is_jax(value: Any) -> bool:
    jax = sys.modules.get("jax")
    return jax is not None and isinstance(value, jax.Array)


def is_jax_key(value: Any) -> bool:
    return is_jax(value) and not isinstance(value.dtype, np.dtype)


def is_module(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return torch is not None and isinstance(value, torch.nn.Module)


@cache
def torch_dtypes() -> dict[Any, Any]:
    """Ours for each of torch's that has one."""
    torch = sys.modules["torch"]
    names = {RECORD_NAMES.get(dtype, dtype.name): dtype for dtype in CODES}
    return {getattr(torch, name): dtype for name, dtype in names.items() if hasattr(torch, name)}


def is_plain_torch(value: Any) -> bool:
    torch = sys.modules.get("torch")
    return (
        torch is not None
        and type(value) in (torch.Tensor, torch.nn.Parameter)
        and value.layout == torch.strided
        and value.dtype in torch_dtypes()
    )


def from_torch(value: Any) -> Any:
    """A tensor as an array, which shares its memory if it can; anything else as it is."""
    if not is_torch(value):
        return value
    torch = sys.modules["torch"]
    tensor = value.dequantize() if value.is_quantized else value.detach()
    if tensor.layout != torch.strided:
        tensor = tensor.to_dense()
    tensor = tensor.cpu().resolve_conj().resolve_neg()
    dtype = torch_dtypes().get(tensor.dtype)
    if dtype is None:  # A rarer narrow float, all of whose numbers the usual one has.
        return tensor.to(torch.complex64 if tensor.is_complex() else torch.float32).numpy()
    if dtype.names:
        return tensor.view(torch.int16 if dtype.itemsize == 2 else torch.int8).numpy().view(dtype)
    return tensor.numpy()


def share_with_torch(array: Array) -> Any:
    """The strides must not be negative, and torch must have the dtype."""
    torch = sys.modules["torch"]
    if not array.dtype.names:
        return torch.from_numpy(array)
    bits = torch.from_numpy(array.view(f"i{array.itemsize}"))
    return bits.view(getattr(torch, RECORD_NAMES[array.dtype]))


def to_jax(array: Array) -> Any:
    """Without jax_enable_x64, JAX narrows 64 bits to 32."""
    numpy = sys.modules["jax.numpy"]
    if array.dtype.names:
        array = array.view(getattr(numpy, RECORD_NAMES[array.dtype]))
    return sys.modules["jax"].device_put(array.copy())


def with_our_dtype(array: Array) -> Array | None:
    """None for an array of what is no number."""
    dtype = array.dtype
    if dtype in CODES:
        return array
    if not dtype.isnative:
        return with_our_dtype(array.astype(dtype.newbyteorder()))
    if dtype.name in RECORDS:
        return array.view(RECORDS[dtype.name])
    if dtype.type.__module__ == "ml_dtypes":
        return array.astype(np.float32)
    if dtype.kind in "fc":
        raise Unusable(f"it gave an array of {dtype}, which lockstep cannot compare")
    return None


def as_array(value: Any) -> Array | None:
    """Any kind of tensor as an array of one of our dtypes; None for anything else."""
    if isinstance(value, (np.ndarray, np.generic, complex)):
        is_masked = hasattr(value, "filled")
        return None if is_masked else with_our_dtype(np.asarray(value))
    if is_torch(value):
        return from_torch(value)
    if is_jax(value):
        data = sys.modules["jax"].random.key_data(value) if is_jax_key(value) else value
        return with_our_dtype(np.asarray(data))
    return from_dlpack(value) if hasattr(type(value), "__dlpack__") else None
