"""Checking Python values, and putting them as the server and the command line take them."""

from __future__ import annotations

import math
import numbers
import operator
from typing import Any

import numpy as np

from ._errors import Error


def to_json(name: str, value: Any) -> Any:
    """Return a param's value with only the types of JSON in it."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, (bool, int, str)):
        return value
    if isinstance(value, (list, tuple)):
        return [to_json(name, item) for item in value]
    if not isinstance(value, numbers.Real):
        raise Error(f"{name}: {value!r} cannot be its value", "Give a number, a bool, a list of numbers, or an expression as text.")
    if not math.isfinite(value):
        raise Error(f"{name}: its value cannot be {'NaN' if math.isnan(value) else 'infinite'}", "Give a finite number.")
    return float(value)


def to_flag(name: str, value: object) -> str:
    """Return NAME=VALUE, as --set and --read take it."""
    plain = to_json(name, value)
    items = plain if isinstance(plain, list) else [plain]
    return name + "=" + ",".join(_spell(item) for item in items)


def _spell(value: object) -> str:
    if isinstance(value, list):
        return "[" + ",".join(_spell(item) for item in value) + "]"
    return str(value).lower() if isinstance(value, bool) else str(value)


def whole(name: str, value: Any, least: int = 0) -> int:
    """Return a count as an int. A float such as 1e6 is taken if it is whole."""
    if isinstance(value, (float, np.floating)) and float(value).is_integer():
        value = int(value)
    if not isinstance(value, (int, np.integer)) or isinstance(value, bool) or value < least:
        raise Error(f"{name} cannot be {value!r}", f"Give a whole number from {least}.")
    return operator.index(value)
