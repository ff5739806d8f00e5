"""Pictures of a run."""

from __future__ import annotations

import os
import urllib.parse
from collections.abc import Sequence

from ._client import Client
from ._errors import Error
from ._files import Path, write_atomically
from ._values import whole

_FORMATS = ("png", "svg", "pdf")


class Picture:
    """A picture of one moment, which shows itself in a notebook. `data` has the bytes of its file, in `format`."""

    def __init__(self, data: bytes, format: str) -> None:
        self.data = data
        self.format = format

    def save(self, path: Path) -> None:
        """Write the file. Its name must end as the picture's format does, if it has an ending."""
        ending = os.path.splitext(path)[1][1:].lower()
        if ending not in ("", self.format):
            fix = f'Take it with picture(format="{ending}").' if ending in _FORMATS else f"Give it a name that ends in .{self.format}."
            raise Error(f"{os.fspath(path)}: the picture is in {self.format.upper()}", fix)
        write_atomically(path, [self.data])

    def __repr__(self) -> str:
        return f"<tandem.Picture: {self.format.upper()}, {len(self.data):,} bytes>"

    def _repr_png_(self) -> bytes | None:
        return self.data if self.format == "png" else None

    def _repr_svg_(self) -> str | None:
        return self.data.decode() if self.format == "svg" else None

    def _repr_pdf_(self) -> bytes | None:
        return self.data if self.format == "pdf" else None


def draw(client: Client, size: Sequence[int] | None, scale: float | None, window: int | None, format: str) -> Picture:
    if format not in _FORMATS:
        raise Error(f"format cannot be {format!r}", 'Give "png", "svg" or "pdf".')
    query = {}
    if size is not None:
        try:
            width, height = size
        except (TypeError, ValueError):
            raise Error(f"size cannot be {size!r}", "Give the width and the height in pixels, as in (640, 480).") from None
        query["size"] = f"{whole('the width', width, 1)}x{whole('the height', height, 1)}"
    if scale is not None:
        query["scale"] = str(scale)
    if window is not None:
        query["window"] = str(whole("window", window, 1))
    return Picture(b"".join(client.download(f"/picture.{format}?{urllib.parse.urlencode(query)}")), format)
