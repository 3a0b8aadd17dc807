"""Values to and from the bytes of docs/internals/wire.md. Tensors are NumPy arrays."""

import math
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any
MAX_DEPTH = 256
SIGNED, UNSIGNED, REAL = struct.Struct("<q"), struct.Struct("<Q"), struct.Struct("<d")

# In the order of their codes. A dtype that NumPy lacks is a record of its bits.
DTYPES: dict[str, Any] = {
    "bool": np.dtype("?"),
    **{f"{sign}{8 * size}": np.dtype(f"<{sign}{size}") for sign in "iu" for size in (1, 2, 4, 8)},
    "f16": np.dtype("<f2"),
    "bf16": np.dtype([("bf16", "<u2")]),
    "f32": np.dtype("<f4"),
    "f64": np.dtype("<f8"),
    "c64": np.dtype("<c8"),
    "c128": np.dtype("<c16"),
    "f8e4m3": np.dtype([("f8e4m3", "u1")]),
    "f8e5m2": np.dtype([("f8e5m2", "u1")]),
}
BY_CODE = list(DTYPES.values())
CODES = {dtype: code for code, dtype in enumerate(BY_CODE)}
CONSTANTS = {"n": None, "0": False, "1": True}
NUMBERS = {"i": SIGNED, "u": UNSIGNED, "f": REAL}
COLLECTIONS: dict[str, Any] = {"L": list, "T": tuple, "S": set}


class Unusable(Exception):
    """The function cannot be checked as it stands. This is never a finding about its results."""


@dataclass
class Custom:
    """A value of a type that a user of the library has registered."""

    name: str
    parts: Any


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0
        self.numbered: list[Any] = []

    def take(self, length: int) -> bytes:
        self.position += length
        return self.data[self.position - length : self.position]

    def word(self, form: struct.Struct = UNSIGNED) -> Any:
        return form.unpack(self.take(form.size))[0]

    def text(self, length: int) -> str:
        return self.take(length).decode(errors="surrogateescape")

    def value(self) -> Any:
        tag = chr(self.take(1)[0])
        if tag in CONSTANTS:
            return CONSTANTS[tag]
        if tag in NUMBERS:
            return self.word(NUMBERS[tag])
        word = self.word()
        if tag == "s":
            return self.text(word)
        if tag == "b":
            return self.take(word)
        if tag == "r":
            return self.numbered[word]
        value = self.composite(tag, word)
        self.numbered.append(value)
        return value

    def composite(self, tag: str, word: int) -> Any:
        if tag in COLLECTIONS:
            return COLLECTIONS[tag]([self.value() for _ in range(word)])
        if tag == "D":
            return {self.value(): self.value() for _ in range(word)}
        if tag == "C":
            return Custom(self.text(word), self.value())
        dtype = BY_CODE[self.take(1)[0]]
        shape = [self.word(SIGNED) for _ in range(word)]
        if tag == "A":
            elements = self.take(math.prod(shape) * dtype.itemsize)
            return np.frombuffer(elements, dtype).reshape(shape).copy()
        strides = [self.word(SIGNED) * dtype.itemsize for _ in range(word)]
        offset = self.word()
        return np.ndarray(shape, dtype, self.value(), offset, strides)


def decode(data: bytes) -> Any:
    try:
        return Reader(data).value()
    except TypeError as problem:
        raise Unusable(f"Python cannot hold a key of this call: {problem}") from problem


def check_depth(depth: int) -> None:
    if depth >= MAX_DEPTH:
        raise Unusable(f"it gave a value with a cycle, or one nested more than {MAX_DEPTH} deep")


def write_array(out: bytearray, array: Array) -> None:
    dtype = array.dtype if array.dtype.isnative else array.dtype.newbyteorder()
    if dtype not in CODES:
        raise Unusable(f"it gave an array of {dtype}, which lockstep cannot compare")
    out += struct.pack(f"<cQB{array.ndim}q", b"A", array.ndim, CODES[dtype], *array.shape)
    out += array.astype(dtype, copy=False).tobytes()


def write_counted(out: bytearray, tag: bytes, data: bytes) -> None:
    out += tag + UNSIGNED.pack(len(data)) + data


def write_integer(out: bytearray, number: int) -> None:
    if not -(2**63) <= number < 2**64:
        raise Unusable(f"it gave an integer of {number.bit_length()} bits, where 64 is the limit")
    out += b"i" + SIGNED.pack(number) if number < 2**63 else b"u" + UNSIGNED.pack(number)


def write(out: bytearray, value: Any, depth: int) -> None:
    check_depth(depth)
    if value is None or isinstance(value, bool):
        out += b"n" if value is None else b"1" if value else b"0"
    elif isinstance(value, str):
        write_counted(out, b"s", value.encode(errors="surrogateescape"))
    elif isinstance(value, (bytes, bytearray)):
        write_counted(out, b"b", bytes(value))
    elif isinstance(value, (np.ndarray, np.generic)):
        write_array(out, np.asarray(value))
    elif isinstance(value, int):
        write_integer(out, value)
    elif isinstance(value, float):
        out += b"f" + REAL.pack(value)
    elif isinstance(value, complex):
        write_array(out, np.asarray(value))
    elif isinstance(value, Custom):
        write_counted(out, b"C", value.name.encode())
        write(out, value.parts, depth + 1)
    elif isinstance(value, dict):
        out += b"D" + UNSIGNED.pack(len(value))
        for key, item in value.items():
            write(out, key, depth + 1)
            write(out, item, depth + 1)
    elif isinstance(value, (list, tuple, set, frozenset)):
        tag = b"L" if isinstance(value, list) else b"T" if isinstance(value, tuple) else b"S"
        out += tag + UNSIGNED.pack(len(value))
        for item in value:
            write(out, item, depth + 1)
    else:
        raise Unusable(f"it gave a value of type {type(value).__name__}, which cannot be compared")


def encode(value: Any) -> bytearray:
    out = bytearray()
    write(out, value, 0)
    return out
