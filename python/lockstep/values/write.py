"""Values to the bytes of docs/internals/wire.md."""

import enum
import struct
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from lockstep.values.model import CODES, DTYPES, Array, Custom, Unusable, check_depth
from lockstep.values.objects import CLASS, is_typed_container, parts_of
from lockstep.values.tensors import as_array, torch_dtypes

tagged = struct.Struct("<cQ").pack
signed = struct.Struct("<cq").pack
real = struct.Struct("<cd").pack
real_as_tensor = struct.Struct("<cQBd").pack
F64 = CODES[DTYPES["f64"]]
TAGS: dict[type, bytes] = {list: b"L", tuple: b"T"}


@cache
def header(words: int) -> Callable[..., bytes]:
    """A tensor's tag, rank and dtype, and this many words."""
    return struct.Struct(f"<cQB{words}q").pack


class Encoded(bytes):
    """A value that has been written already."""


class Writer:
    """Copies tensors. NumPy's scalars are tensors of rank 0."""

    methods: dict[type, Callable[[Any, Any, int], None]]

    def __init_subclass__(cls) -> None:
        cls.find_methods()

    @classmethod
    def find_methods(cls) -> None:
        cls.methods = {
            type(None): cls.constant,
            bool: cls.constant,
            int: cls.integer,
            float: cls.number,
            str: cls.text,
            bytes: cls.data,
            dict: cls.mapping,
            set: cls.members,
            np.ndarray: cls.array,
            Custom: cls.custom,
            Encoded: cls.encoded,
            **dict.fromkeys(TAGS, cls.collection),
        }

    def __init__(self) -> None:
        self.out = bytearray()

    def encode(self, value: Any) -> Encoded:
        try:
            self.write(value, 0)
        except RecursionError as problem:
            raise Unusable("it gave a value with a cycle, or one nested too deep") from problem
        return Encoded(self.out)

    def write(self, value: Any, depth: int) -> None:
        self.methods.get(type(value), type(self).other)(self, value, depth)

    def constant(self, value: bool | None, _depth: int) -> None:
        self.out += b"n" if value is None else b"1" if value else b"0"

    def integer(self, number: int, depth: int) -> None:
        if -(2**63) <= number < 2**64:
            self.out += signed(b"i", number) if number < 2**63 else tagged(b"u", number)
        else:
            self.write(parts_of(number), depth)

    def number(self, number: float, _depth: int) -> None:
        self.out += real(b"f", number)

    def text(self, text: str, _depth: int) -> None:
        data = text.encode("utf-8", "surrogateescape")
        self.out += tagged(b"s", len(data)) + data

    def data(self, data: bytes, _depth: int) -> None:
        self.out += tagged(b"b", len(data)) + data

    def encoded(self, data: Encoded, _depth: int) -> None:
        self.out += data

    def custom(self, value: Custom, depth: int) -> None:
        name = value.name.encode()
        self.out += tagged(b"C", len(name)) + name
        self.write(value.parts, depth + 1)

    def key(self, key: Any, depth: int) -> None:
        """Or a member of a set. NumPy's scalars are the same keys as Python's."""
        plain = key.item() if isinstance(key, np.generic) else key
        (Writer.number if type(plain) is float else type(self).write)(self, plain, depth)

    def mapping(self, mapping: dict[Any, Any], depth: int) -> None:
        check_depth(depth)
        self.out += tagged(b"D", len(mapping))
        find, other = self.methods.get, type(self).other
        for key, item in mapping.items():
            (Writer.text if type(key) is str else type(self).key)(self, key, depth + 1)
            find(type(item), other)(self, item, depth + 1)

    def members(self, members: set[Any], depth: int) -> None:
        self.out += tagged(b"S", len(members))
        for member in members:
            self.key(member, depth + 1)

    def collection(self, items: Any, depth: int) -> None:
        check_depth(depth)
        self.out += tagged(TAGS[type(items)], len(items))
        find, other = self.methods.get, type(self).other
        for item in items:
            find(type(item), other)(self, item, depth + 1)

    def array(self, array: Array, depth: int) -> None:
        if array.dtype in CODES:
            self.tensor(array, array)
        else:
            self.other(array, depth)

    def tensor(self, array: Array, _original: Any) -> None:
        self.out += header(array.ndim)(b"A", array.ndim, CODES[array.dtype], *array.shape)
        self.out += array.tobytes()

    def other(self, value: Any, depth: int) -> None:
        if (array := as_array(value)) is not None:
            self.tensor(array, value)
        elif (parts := parts_of(value)) is not None:
            self.write(parts, depth + 1)
        else:
            self.opaque(value, depth)

    def opaque(self, value: Any, _depth: int) -> None:
        raise Unusable(f"it gave a value of type {type(value).__name__}, which cannot be compared")


Writer.find_methods()


class StrictWriter(Writer):
    """Between Python sides. NumPy's counterparts of Python's scalars are those scalars."""

    def other(self, value: Any, depth: int) -> None:
        if type(value) in (np.bool_, np.int64, np.float64):
            self.write(value.item(), depth)
        else:
            super().other(value, depth)


class ResultWriter(StrictWriter):
    """A float that was computed has rounding noise, which the library allows only to tensors."""

    def number(self, number: float, _depth: int) -> None:
        self.out += real_as_tensor(b"A", 0, F64, number)


def is_plain_key(key: Any) -> bool:
    if type(key) is tuple:
        return all(map(is_plain_key, key))
    return key is None or isinstance(key, (str, bytes, int, float, np.number, np.bool_, enum.Enum))


class OfArguments(StrictWriter):
    """Arguments come back to Python, and may hold what cannot be compared, such as a function."""

    def mapping(self, mapping: dict[Any, Any], depth: int) -> None:
        """An object, such as a tensor, would come back as what Python cannot take for a key."""
        if all(map(is_plain_key, mapping)):
            super().mapping(mapping, depth)
        else:
            self.collection(list(mapping.items()), depth)

    def members(self, members: set[Any], depth: int) -> None:
        plain = {m if is_plain_key(m) else bytes(ArgumentWriter().encode(m)) for m in members}
        super().members(plain, depth)

    def opaque(self, value: Any, depth: int) -> None:
        self.write({CLASS: type(value).__name__}, depth)


class ArgumentWriter(OfArguments):
    def __init__(self, copies: dict[int, Array] | None = None) -> None:
        super().__init__()
        self.copies = copies or {}  # By id(), arrays to write in place of what stands for them.

    def other(self, value: Any, depth: int) -> None:
        super().other(self.copies.get(id(value), value), depth)


class Lender(StrictWriter):
    """Writes the addresses of tensors, which hold for as long as it and the value live."""

    def __init__(self) -> None:
        super().__init__()
        self.originals: list[Any] = []  # Of all tensors, in order.
        self.arrays: list[Array] = []
        if torch := sys.modules.get("torch"):
            plain = torch_dtypes().items()
            self.codes = {key: CODES[dtype] for key, dtype in plain if not key.is_complex}
            self.strided = torch.strided
            quick = dict.fromkeys((torch.Tensor, torch.nn.Parameter), Lender.torch_tensor)
            self.methods = {**self.methods, **quick}

    def tensor(self, array: Array, original: Any) -> None:
        if any(stride % array.itemsize for stride in array.strides):
            array = array.copy()
        self.originals.append(original)
        self.arrays.append(array)
        strides = [stride // array.itemsize for stride in array.strides]
        words = *array.shape, *strides, array.ctypes.data
        self.out += header(len(words))(b"P", array.ndim, CODES[array.dtype], *words)

    def torch_tensor(self, tensor: Any, depth: int) -> None:
        """Making an array of each would take most of the time for a tree of small tensors."""
        code = self.codes.get(tensor.dtype)
        is_plain = tensor.is_cpu and tensor.layout is self.strided and not tensor.is_neg()
        if code is None or not is_plain or not (address := tensor.data_ptr()):
            self.other(tensor, depth)
            return
        self.originals.append(tensor)
        strides = tensor.stride()
        rank = len(strides)
        self.out += header(2 * rank + 1)(b"P", rank, code, *tensor.shape, *strides, address)


class ResultLender(Lender):
    number = ResultWriter.number


class ArgumentLender(Lender, OfArguments):
    def __init__(self) -> None:
        super().__init__()
        self.typed: list[Any] = []  # Numba's lists and dicts.

    def other(self, value: Any, depth: int) -> None:
        if is_typed_container(value):
            self.typed.append(value)
        super().other(value, depth)
