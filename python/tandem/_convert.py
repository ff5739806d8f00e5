"""Converting a user's array to the exact dtype and shape of a buffer. Floats may be rounded; nothing else may be lost."""

from __future__ import annotations

from typing import Any

import numpy as np

from ._errors import Error
from ._npy import Array
from ._records import Buffer


def to_buffer(name: str, value: object, buffer: Buffer) -> Array:
    """Return a contiguous array for the buffer. It is the value itself if that fits as it is."""
    array = _as_array(name, value)
    if array.shape not in ((), buffer.shape):
        raise Error(
            f"{name}: the array has the shape {array.shape}, and the buffer {buffer.shape}",
            "Give an array of the buffer's shape, with the slowest axis first and a vector's components last, or one number.",
        )
    dtype = buffer.dtype
    if buffer.origin:
        # The server subtracts the origin before it rounds, so it needs all the digits.
        dtype = np.dtype({"f": "<f8", "u": "<u8"}.get(array.dtype.kind, "<i8"))
    if dtype.kind in "iu" and array.dtype.kind == "f" and isinstance(value, (list, tuple)):
        # NumPy makes floats of a list that has integers on both sides of 2^63, and so drops their last digits.
        exact: Array = np.array(value, dtype=object)
        if all(isinstance(item, int) for item in exact.flat):
            return _to_integers(name, exact, dtype)
    return np.ascontiguousarray(np.broadcast_to(_cast(name, array, dtype), buffer.shape))


def _as_array(name: str, value: Any) -> Array:
    if isinstance(value, np.ma.MaskedArray) and value.mask.tobytes().strip(b"\0"):
        raise Error(f"{name}: the array has masked elements", "Give them values, with its filled method.")
    try:
        array: Array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise Error(f"{name}: this is not an array: {error}", "Give a NumPy array, or nested lists of equal lengths.") from None
    return array


def _cast(name: str, array: Array, dtype: np.dtype[Any]) -> Array:
    if array.dtype == dtype:
        return array
    if dtype.names:
        return _to_structs(name, array, dtype)
    if array.dtype.kind == "c":
        raise Error(f"{name}: the array is complex, and the buffer is not", "For a buffer of pairs, give np.stack([a.real, a.imag], -1).")
    if array.dtype.kind not in "biuf":
        raise Error(f"{name}: the array holds {array.dtype}, and the buffer {dtype}", "Give floats, booleans or integers of up to 64 bits.")
    if dtype.kind == "f":
        return _to_floats(name, array, dtype)
    return _to_integers(name, array, dtype)


def _to_floats(name: str, array: Array, dtype: np.dtype[Any]) -> Array:
    with np.errstate(all="ignore"):
        result: Array = array.astype(dtype, order="C")
    sources = array[np.isinf(result)]
    overflowed = sources[np.isfinite(sources)]
    if overflowed.size:
        raise Error(f"{name}: {overflowed[0]} is too large for {dtype}", "Scale the values, or give the buffer a wider type.")
    return result


def _to_integers(name: str, array: Array, dtype: np.dtype[Any]) -> Array:
    if array.dtype.kind == "f":
        broken = array[~np.isfinite(array) | (array != np.trunc(array))]
        if broken.size:
            raise Error(f"{name}: {broken[0]} is not a whole number, and the buffer holds {dtype}", "Round the values, as np.rint does.")
    limits = np.iinfo(dtype)
    # Python compares integers exactly, where NumPy would round 64 bits to a float.
    for extreme in (int(array.min()), int(array.max())):
        if not limits.min <= extreme <= limits.max:
            raise Error(
                f"{name}: {extreme} does not fit {dtype}, which holds {limits.min} to {limits.max}",
                "Clip the values, or give the buffer a wider type.",
            )
    result: Array = array.astype(dtype, order="C")
    return result


def _to_structs(name: str, array: Array, dtype: np.dtype[Any]) -> Array:
    """Match fields by name, where NumPy would match them by position. One plain number goes into every field."""
    fields = dtype.names or ()
    is_number = array.shape == () and not array.dtype.names
    if not is_number and sorted(array.dtype.names or ()) != sorted(fields):
        raise Error(
            f"{name}: the array holds {array.dtype}, and the buffer structs with the fields {', '.join(fields)}",
            "Give a structured array with just those fields, such as the one that reading the buffer gives.",
        )
    result: Array = np.empty(array.shape, dtype)
    for field in fields:
        part = array if is_number else array[field]
        if not is_number and part.shape != result[field].shape:
            raise Error(
                f"{name}.{field}: the array has the shape {part.shape}, and the buffer {result[field].shape}",
                "Give the field as many components as the struct's.",
            )
        result[field] = _cast(f"{name}.{field}", part, dtype[field].base)
    return result
