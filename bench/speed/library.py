"""liblockstep through ctypes, so that it compares the very arrays that its peers do."""

import ctypes
from collections.abc import Iterable
from ctypes import POINTER, byref, c_bool, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint64
from ctypes import c_void_p as pointer
from pathlib import Path
from typing import Any, NewType

import numpy as np
import numpy.typing as npt
from measure import expect

Array = npt.NDArray[Any]
Value = NewType("Value", int)

LIST, DICT, SET = 7, 9, 10  # ls_kind
UNSET = -1
RTOL, ATOL = 1e-6, 1e-8  # lockstep's defaults, which the peers are given.
ALL_CORES = 0


class Options(ctypes.Structure):
    """ls_compare_options"""

    _fields_ = (
        ("size", c_size_t),
        ("rtol", c_double),
        ("atol", c_double),
        ("ulp", c_int64),
        ("flags", c_bool * 3),
        ("tolerances", POINTER(c_char_p)),
        ("ignore", POINTER(c_char_p)),
        ("max_mismatches", c_size_t),
        ("threads", c_size_t),
    )


class Distance(ctypes.Structure):
    """The start of ls_distance."""

    _fields_ = (("compared", c_uint64), ("differing", c_uint64))


PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "ls_dtype_from_name": (c_bool, pointer, c_char_p),
    "ls_tensor_view": (pointer, c_int, c_size_t, pointer, pointer, pointer),
    "ls_string": (pointer, c_char_p),
    "ls_float": (pointer, c_double),
    "ls_container": (pointer, c_int, c_size_t, pointer),
    "ls_value_free": (None, pointer),
    "ls_compare": (c_int, pointer, pointer, pointer, pointer, pointer),
    "ls_diff_distance": (POINTER(Distance), pointer),
    "ls_diff_free": (None, pointer),
}


class Library:
    def __init__(self, build: Path) -> None:
        self.c = ctypes.CDLL(str(build / "liblockstep.so"))
        for name, (result, *parameters) in PROTOTYPES.items():
            function = getattr(self.c, name)
            function.restype, function.argtypes = result, parameters

    def view(self, array: Array, dtype: str = "f32") -> Value:
        """The array must outlive the value."""
        code = c_int()
        expect(self.c.ls_dtype_from_name(byref(code), dtype.encode()), f"{dtype} is a dtype")
        shape, data = array.ctypes.shape, array.ctypes.data
        return Value(self.c.ls_tensor_view(code, array.ndim, shape, None, data))

    def string(self, text: str) -> Value:
        return Value(self.c.ls_string(text.encode()))

    def number(self, number: float) -> Value:
        return Value(self.c.ls_float(number))

    def container(self, kind: int, items: Iterable[Value]) -> Value:
        addresses = np.fromiter(items, np.uintp)
        return Value(self.c.ls_container(kind, len(addresses), addresses.ctypes.data))

    def dict(self, items: Iterable[tuple[str, Value]]) -> Value:
        return self.container(DICT, (part for k, item in items for part in (self.string(k), item)))

    def free(self, *values: Value) -> None:
        for value in values:
            self.c.ls_value_free(value)

    def compare(
        self, sides: Iterable[Value], threads: int = ALL_CORES, tolerance: bytes | None = None
    ) -> tuple[int, int]:
        """How many elements were compared, and how many of them differ."""
        options = Options(ctypes.sizeof(Options), UNSET, UNSET, UNSET)
        options.tolerances = (c_char_p * 2)(tolerance, None)
        options.max_mismatches, options.threads = 100, threads
        diff = pointer()
        status = self.c.ls_compare(byref(diff), *sides, byref(options), None)
        expect(status == 0, "ls_compare reaches a verdict")
        distance = self.c.ls_diff_distance(diff).contents
        counts = distance.compared, distance.differing
        self.c.ls_diff_free(diff)
        return counts


def nearby(reference: Array) -> Array:
    """A copy in which the last two bits of each float are random; of a 16-bit one, the last."""
    bits = reference.view(f"u{reference.itemsize}")
    choices = 2 if reference.itemsize == 2 else 4
    moved: Array = bits ^ np.random.default_rng(1).integers(choices, size=bits.shape, dtype="u1")
    return moved.view(reference.dtype)


def normal(*shape: int) -> Array:
    return np.random.default_rng(0).standard_normal(shape, dtype=np.float32)
