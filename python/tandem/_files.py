"""Writing the user's files."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable
from typing import Union

from ._errors import Error

Path = Union[str, "os.PathLike[str]"]


def write_atomically(path: Path, chunks: Iterable[bytes]) -> None:
    """Write a file whole or not at all, so that a failure or Ctrl-C leaves an older one as it was."""
    target = os.path.realpath(os.path.expanduser(path))
    partial = os.path.join(os.path.dirname(target), f".tandem-{os.urandom(8).hex()}.partial")
    try:
        with open(partial, "xb") as file:
            for chunk in chunks:
                file.write(chunk)
            file.flush()
            os.fsync(file.fileno())
        os.replace(partial, target)
    except OSError as error:
        raise Error(
            f"{os.fspath(path)}: this cannot be written: {error.strerror}",
            "Name a file in a folder that exists, has room, and lets you write.",
        ) from None
    finally:
        with contextlib.suppress(OSError):
            os.remove(partial)
