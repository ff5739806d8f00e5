"""The progress bar, for a terminal or a notebook."""

from __future__ import annotations

import contextlib
import datetime
import shutil
import sys
import time
from typing import Any

_SECONDS_BEFORE_SHOWING = 1.0
_SECONDS_BETWEEN_DRAWS = 0.15


def is_watched() -> bool:
    """Report whether somebody would see a bar. In a pipe or a log it is only clutter."""
    with contextlib.suppress(AttributeError, ValueError):
        return _in_notebook() or sys.stderr.isatty()
    return False


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class Bar:
    """Shows the steps that are done, of `total` if that is known."""

    def __init__(self, total: int | None, at_once: bool) -> None:
        self._total = total
        self._started = time.monotonic()
        self._next_draw = self._started + (0 if at_once else _SECONDS_BEFORE_SHOWING)
        self._is_shown = at_once
        self._display: Any = None
        self._width = 0

    def is_due(self) -> bool:
        return time.monotonic() >= self._next_draw

    def draw(self, done: int) -> None:
        self._is_shown = True
        self._next_draw = time.monotonic() + _SECONDS_BETWEEN_DRAWS
        self._show(done, is_last=False)

    def finish(self, done: int) -> None:
        """Leave the last count standing, if the call has lasted long enough to show any."""
        if self._is_shown:
            self._show(done, is_last=True)

    def _show(self, done: int, is_last: bool) -> None:
        done = max(0, min(done, self._total or done))
        share = done / self._total if self._total else None
        text = self._describe(done, is_last)
        if _in_notebook():
            self._show_in_notebook(share, text)
        else:
            self._show_in_terminal(share, text, is_last)

    def _describe(self, done: int, is_last: bool) -> str:
        seconds = time.monotonic() - self._started
        text = f"{done:,} of {self._total:,} steps" if self._total else f"{done:,} steps"
        text += f" in {_clock(seconds)}"
        if self._total and done and not is_last:
            text += f", {_clock(seconds * (self._total - done) / done)} left"
        return text

    def _show_in_notebook(self, share: float | None, text: str) -> None:
        bar = "" if share is None else f'<progress value="{share:.3f}"></progress> '
        bundle = {"text/html": bar + text, "text/plain": text}
        if self._display is None:
            self._display = sys.modules["IPython.display"].display(bundle, raw=True, display_id=True)
        else:
            self._display.update(bundle, raw=True)

    def _show_in_terminal(self, share: float | None, text: str, is_last: bool) -> None:
        bar = "" if share is None else f"[{'#' * int(20 * share):.<20}] "
        # A line that wraps cannot be drawn over.
        line = (bar + text).ljust(self._width)[:shutil.get_terminal_size().columns - 1]
        self._width = len(line)
        # A terminal that has gone is no reason to give up the steps.
        with contextlib.suppress(OSError, ValueError):
            print("\r" + line, end="\n" if is_last else "", file=sys.stderr, flush=True)


def _clock(seconds: float) -> str:
    # A count that stands for no limit can give more days than a timedelta holds.
    return str(datetime.timedelta(seconds=round(min(seconds, 1e12))))
