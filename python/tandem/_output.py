"""What a server of our own prints."""

from __future__ import annotations

import collections
import contextlib
import re
import sys
import threading
from collections.abc import Callable, Iterator
from typing import IO, TextIO

_WARNING = re.compile(r"(^|: )warning: ")
_LINES_KEPT = 500


class Output:
    """Drains the server's stdout and stderr, since it would stop at a full pipe."""

    def __init__(self, stdout: IO[bytes], stderr: IO[bytes], shorten: Callable[[str], str]) -> None:
        self.log: collections.deque[str] = collections.deque(maxlen=_LINES_KEPT)
        self._errors: collections.deque[str] = collections.deque(maxlen=_LINES_KEPT)
        self._shorten = shorten
        self._first_line = ""
        self._has_first_line = threading.Event()
        self._threads = [
            threading.Thread(target=self._drain_stdout, args=(stdout,), name="tandem stdout", daemon=True),
            threading.Thread(target=self._drain_stderr, args=(stderr,), name="tandem stderr", daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    def first_line(self) -> str:
        """Wait for the line with the address. It is empty if the server has ended without one."""
        # On Windows, Ctrl-C does not end a wait that has no timeout.
        while not self._has_first_line.wait(0.1):
            pass
        return self._first_line

    def errors(self) -> list[str]:
        """Return the lines of stderr that have not been passed on as warnings."""
        return list(self._errors)

    def wait(self) -> None:
        """Wait for the last lines of a server that has ended."""
        for thread in self._threads:
            # The garbage collector may close the simulation from any thread, these included.
            if thread is not threading.current_thread():
                thread.join(5)

    def _drain_stdout(self, pipe: IO[bytes]) -> None:
        lines = _lines(pipe)
        self._first_line = next(lines, "")
        self._has_first_line.set()
        for line in lines:
            self.log.append(line)
            _pass_on(line, sys.stdout)

    def _drain_stderr(self, pipe: IO[bytes]) -> None:
        in_warning = False
        for line in map(self._shorten, _lines(pipe)):
            self.log.append(line)
            if not line.startswith((" ", "\t")):
                in_warning = _WARNING.search(line) is not None
            if in_warning:
                _pass_on(line, sys.stderr)
            else:
                self._errors.append(line)


def _lines(pipe: IO[bytes]) -> Iterator[str]:
    """Split an unbuffered pipe into lines. A buffered one has a lock, which a forked child would find held for ever."""
    rest = b""
    with pipe:
        while chunk := pipe.read(1 << 16):
            *lines, rest = (rest + chunk).split(b"\n")
            for line in lines:
                yield line.decode(errors="replace").rstrip("\r")
    if rest:
        yield rest.decode(errors="replace")


def _pass_on(line: str, stream: TextIO | None) -> None:
    # The pipe must be drained even if the script's own stream is closed or broken.
    with contextlib.suppress(OSError, ValueError):
        if stream is not None:
            stream.write(line + "\n")
            stream.flush()
