"""Taking steps, with their progress bar and Ctrl-C."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from types import TracebackType

from ._client import Client
from ._errors import Error
from ._progress import Bar, is_watched
from ._records import State
from ._values import whole


class Stepping:
    """The span of one call of `step` or `run`, which may make many requests."""

    def __init__(self, client: Client, most: int | None, every: int | None, progress: bool | None) -> None:
        self._client = client
        self._most = most
        self._options = {} if every is None else {"every": whole("every", every)}
        self._bar = None
        self._first = self._latest = 0
        # One step has no progress to show, and so is spared the request for the step at which it starts.
        if progress or (progress is None and most != 1 and is_watched()):
            self._first = self._latest = client.state()["step"]
            self._bar = Bar(most, at_once=bool(progress))

    def __enter__(self) -> Stepping:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            # The dropped connection ends the steps too, but only this answer says that the run has come to rest.
            with contextlib.suppress(Error):
                self._latest = self._client.call("POST", "/pause")["step"]
        if self._bar is not None:
            self._bar.finish(self._latest - self._first)

    def take(self, steps: int | None, until: str | None = None) -> State:
        body = {name: value for name, value in {"steps": steps, "until": until, **self._options}.items() if value is not None}
        state = self._client.call("POST", "/step", body, self._poll)
        self._latest = state["step"]
        if state["interrupted"]:
            raise Error(
                f"the steps were not all taken: somebody else paused or moved the run, which is at step {state['step']}",
                "Take the rest again, once the page and other scripts leave it alone.",
            )
        if self._bar is not None and self._bar.is_due():
            self._bar.draw(self._latest - self._first)
        return state

    def until_expression(self, until: str) -> None:
        state = self.take(self._most, until)
        if state["ended"] is None or state["ended"].strip() != until.strip():
            raise self._never_held(until, state)

    def until_true(self, holds: Callable[[], object], check_every: int) -> None:
        taken = 0
        while True:
            steps = check_every if self._most is None else min(check_every, self._most - taken)
            state = self.take(steps)
            taken += steps
            if holds():
                return
            if state["ended"] is not None or taken == self._most:
                raise self._never_held("the condition", state)

    def _never_held(self, condition: str, state: State) -> Error:
        if state["ended"] is not None:
            return Error(
                f"{condition} did not hold by step {state['step']}, where the scene ends since {state['ended']}",
                "Change the condition, or let the scene's own until come later.",
            )
        return Error(
            f"{condition} did not hold within {self._most} steps, and the run is at step {state['step']}",
            "Raise max_steps, or change the condition.",
        )

    def _poll(self) -> None:
        if self._bar is None or not self._bar.is_due():
            return
        # If the run has failed, the answer to the steps says so better.
        with contextlib.suppress(Error):
            self._latest = self._client.state()["step"]
            self._bar.draw(self._latest - self._first)
