"""Any DLPack tensor as an array. NumPy's own from_dlpack() knows neither bf16 nor fp8."""

import ctypes
from typing import Any

import numpy as np

from lockstep.values.model import DTYPES, Array, Unusable

HOST_DEVICES = (1, 3, 13)  # kDLCPU, kDLCUDAHost and kDLCUDAManaged.
FAMILIES = {0: "i", 1: "u", 2: "f", 4: "bf", 5: "c"}  # By DLDataTypeCode, before the bits.
SINGLES = {6: "bool", 10: "f8e4m3", 12: "f8e5m2"}


class Tensor(ctypes.Structure):
    """DLTensor, with which DLManagedTensor starts."""

    _fields_ = (
        ("data", ctypes.c_size_t),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("strides", ctypes.POINTER(ctypes.c_int64)),
        ("byte_offset", ctypes.c_uint64),
    )


open_capsule = ctypes.PYFUNCTYPE(ctypes.POINTER(Tensor), ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


class Memory:
    """Keeps a capsule, which frees its tensor since it is never consumed."""

    def __init__(self, capsule: Any, interface: dict[str, Any]) -> None:
        self.capsule = capsule
        self.__array_interface__ = interface


def from_dlpack(value: Any) -> Array:
    capsule = value.__dlpack__()
    tensor = open_capsule(capsule, b"dltensor").contents
    if tensor.device_type not in HOST_DEVICES:
        raise Unusable("it gave a tensor on another device: copy it to the CPU")
    dtype = DTYPES.get(SINGLES.get(tensor.code) or f"{FAMILIES.get(tensor.code)}{tensor.bits}")
    if dtype is None or tensor.lanes != 1:
        raise Unusable(f"it gave a tensor of DLPack's type {tensor.code}, which lockstep lacks")
    shape = tuple(tensor.shape[axis] for axis in range(tensor.ndim))
    if 0 in shape:
        return np.zeros(shape, dtype)
    strides = None
    if tensor.strides:
        strides = tuple(tensor.strides[axis] * dtype.itemsize for axis in range(tensor.ndim))
    data = tensor.data + tensor.byte_offset, True
    interface = {"version": 3, "shape": shape, "strides": strides, "data": data}
    return np.asarray(Memory(capsule, {**interface, "typestr": f"|V{dtype.itemsize}"})).view(dtype)
