"""Values from the bytes of docs/internals/wire.md."""

import math
import struct
from functools import cache
from typing import Any

import numpy as np

from lockstep.values.model import BY_CODE, Custom, Unusable

WORD = 8
read_unsigned = struct.Struct("<Q").unpack_from
CONSTANTS = {ord("n"): None, ord("0"): False, ord("1"): True}
NUMBERS = {ord(tag): struct.Struct(f"<{form}") for tag, form in zip("iuf", "qQd")}
COLLECTIONS: dict[int, Any] = {ord("L"): list, ord("T"): tuple, ord("S"): set}
STRING, BYTES, AGAIN, DICT, CUSTOM, TENSOR = b"sbrDCA"


@cache
def axes(count: int) -> struct.Struct:
    return struct.Struct(f"<{count}q")


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0
        self.numbered: list[Any] = []

    def value(self) -> Any:
        data, start = self.data, self.position + 1
        tag = data[start - 1]
        if tag in CONSTANTS:
            self.position = start
            return CONSTANTS[tag]
        after = self.position = start + WORD
        if tag in NUMBERS:
            return NUMBERS[tag].unpack_from(data, start)[0]
        (word,) = read_unsigned(data, start)
        if tag == STRING or tag == BYTES:
            end = self.position = after + word
            text = data[after:end]
            return text if tag == BYTES else text.decode("utf-8", "surrogateescape")
        if tag == AGAIN:
            return self.numbered[word]
        value: Any
        if tag == DICT:
            value = {self.value(): self.value() for _ in range(word)} if word else {}
        elif tag in COLLECTIONS:
            value = COLLECTIONS[tag]([self.value() for _ in range(word)])
        elif tag == CUSTOM:
            self.position += word
            value = Custom(data[after : after + word].decode(), self.value())
        else:
            value = self.tensor(word) if tag == TENSOR else self.view(word)
        self.numbered.append(value)
        return value

    def tensor(self, rank: int) -> Any:
        dtype = BY_CODE[self.data[self.position]]
        shape = axes(rank).unpack_from(self.data, self.position + 1)
        start = self.position + 1 + rank * WORD
        self.position = start + math.prod(shape) * dtype.itemsize
        return np.ndarray(shape, dtype, self.data, start).copy()

    def view(self, rank: int) -> Any:
        dtype = BY_CODE[self.data[self.position]]
        words = axes(2 * rank + 1).unpack_from(self.data, self.position + 1)
        self.position += 1 + len(words) * WORD
        strides = [stride * dtype.itemsize for stride in words[rank:-1]]
        return np.ndarray(words[:rank], dtype, self.value(), words[-1], strides)


def decode(data: bytes) -> Any:
    try:
        return Reader(data).value()
    except TypeError as problem:
        raise Unusable(f"Python cannot hold a key of this call: {problem}") from problem
