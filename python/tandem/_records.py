"""What the server reports, as Python values."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from ._errors import unknown
from ._npy import Array, parse_dtype

T = TypeVar("T")

State = dict[str, Any]


def with_nan(value: Any) -> Any:
    """Put NaN for each null, which is how JSON carries a number that is not finite."""
    if isinstance(value, list):
        return [with_nan(item) for item in value]
    return math.nan if value is None else value


class Named(dict[str, T]):
    """A dict that answers a missing name with the names that there are."""

    def __init__(self, kind: str, items: dict[str, T]) -> None:
        super().__init__(items)
        self._kind = kind

    def __missing__(self, name: str) -> T:
        raise unknown(self._kind, name, self)


@dataclass(frozen=True)
class Buffer:
    """The description of a buffer or an image. `type` is the scene's, as in float2, and `dtype` and `shape` are its array's."""

    type: str
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    writable: bool
    origin: bool


def parse_buffer(entry: dict[str, Any]) -> Buffer:
    return Buffer(entry["type"], parse_dtype(entry["dtype"]), tuple(entry["shape"]), entry["writable"], entry["origin"])


@dataclass(frozen=True)
class Event:
    """Something that has happened to the run, such as a reload or a crash. Later events have greater ids."""

    id: int
    kind: str
    text: str


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """The samples of the probes, as arrays of one length. `history["total"]` is short for `history.probes["total"]`."""

    steps: Array
    time: Array
    probes: dict[str, Array]

    def __getitem__(self, name: str) -> Array:
        return self.probes[name]

    def __repr__(self) -> str:
        return f"<{len(self.steps)} samples of {', '.join(self.probes) or 'no probes'}, from step {self.steps[0]} to {self.steps[-1]}>"


def parse_history(answer: dict[str, Any]) -> History:
    probes = Named("probe", {name: np.array(values, np.float64) for name, values in answer["probes"].items()})
    return History(np.array(answer["step"], np.int64), np.array(answer["time"], np.float64), probes)
