"""What values are made of. Tensors are NumPy arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any
MAX_DEPTH = 256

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
BF16 = DTYPES["bf16"]
# Those records, by the names that PyTorch and JAX share.
RECORDS = {"bfloat16": BF16, "float8_e4m3fn": DTYPES["f8e4m3"], "float8_e5m2": DTYPES["f8e5m2"]}
RECORD_NAMES = {dtype: name for name, dtype in RECORDS.items()}


class Unusable(Exception):
    """The function cannot be checked as it stands. This is never a finding about its results."""


@dataclass
class Custom:
    """A value of a type that a user of the C library has registered."""

    name: str
    parts: Any


def check_depth(depth: int) -> None:
    if depth >= MAX_DEPTH:
        raise Unusable(f"it gave a value with a cycle, or one nested more than {MAX_DEPTH} deep")


def is_float(dtype: Any) -> bool:
    return bool(dtype.kind in "fc" or dtype.names)
