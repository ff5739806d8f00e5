"""The .npy format on a connection. NumPy's own reader and writer would copy the data on its way."""

from __future__ import annotations

import ast
import http.client
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

_MAGIC = b"\x93NUMPY"


def parse_dtype(description: Any) -> np.dtype[Any]:
    """Return the dtype for a text such as <f4, or for a struct's list of [name, dtype, shape]."""
    if isinstance(description, str):
        return np.dtype(description)
    return np.dtype([(name, parse_dtype(inner), tuple(shape[0] if shape else ())) for name, inner, *shape in description])


def encode(array: Array) -> list[memoryview]:
    """Return the header and the data of a contiguous array's file. The data is the array's own memory."""
    description = array.dtype.descr if array.dtype.names else array.dtype.str
    header = ascii({"descr": description, "fortran_order": False, "shape": array.shape}).encode()
    # Version 1 has two bytes for the header's length, which a struct of very many fields outgrows.
    version, width = (1, 2) if len(header) < 65000 else (2, 4)
    start = _MAGIC + bytes([version, 0])
    header += b" " * (-(len(start) + width + len(header) + 1) % 64) + b"\n"
    return [memoryview(start + len(header).to_bytes(width, "little") + header), _bytes_of(array)]


def read(response: http.client.HTTPResponse) -> Array:
    """Read a file straight into a new array."""
    start = _read_exactly(response, len(_MAGIC) + 2)
    if not start.startswith(_MAGIC):
        raise http.client.HTTPException("the answer is not a .npy file")
    length = int.from_bytes(_read_exactly(response, 2 if start[len(_MAGIC)] == 1 else 4), "little")
    header = ast.literal_eval(_read_exactly(response, length).decode())
    array: Array = np.empty(header["shape"], parse_dtype(header["descr"]))
    _fill(response, _bytes_of(array))
    return array


def _bytes_of(array: Array) -> memoryview:
    return array.reshape(-1).view(np.uint8).data


def _read_exactly(response: http.client.HTTPResponse, count: int) -> bytearray:
    data = bytearray(count)
    _fill(response, memoryview(data))
    return data


def _fill(response: http.client.HTTPResponse, rest: memoryview) -> None:
    while len(rest):
        count = response.readinto(rest)
        if count == 0:
            raise http.client.HTTPException("the array was cut short")
        rest = rest[count:]
