"""The class that scripts use."""

from __future__ import annotations

import contextlib
import urllib.parse
from collections.abc import Callable, Iterator, Sequence
from typing import NoReturn

from numpy.typing import ArrayLike

from . import _notebook, _npy
from ._client import Client
from ._convert import to_buffer
from ._errors import Error, refuse_attribute
from ._files import Path, write_atomically
from ._params import Params
from ._picture import Picture, draw
from ._records import Buffer, Event, History, Named, parse_buffer, parse_history, with_nan
from ._stepping import Stepping
from ._values import whole


class Simulation:
    """A run, as `open`, `open_text` and `connect` give it. Any thread may use it.

    Nothing is cached, since the page and other scripts may change the run too.
    """

    def __init__(self, client: Client) -> None:
        self._client = client

    def __setattr__(self, name: str, value: object) -> None:
        refuse_attribute(name)
        super().__setattr__(name, value)

    def close(self) -> None:
        """End the server and wait for it. After `connect`, only hang up."""
        self._client.close()

    def __enter__(self) -> Simulation:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def url(self) -> str:
        """The address of the page, with the token. Whoever has it can steer the run."""
        return self._client.url

    @property
    def params(self) -> Params:
        """The params, to read and to set."""
        return Params(self._client)

    @property
    def probes(self) -> dict[str, float]:
        """The probes' values at this moment. One that is not finite is NaN."""
        return Named("probe", {name: with_nan(value) for name, value in self._client.state()["probes"].items()})

    @property
    def buffers(self) -> dict[str, Buffer]:
        """The descriptions of the buffers and images."""
        return Named("buffer", {name: parse_buffer(entry) for name, entry in self._client.state()["buffers"].items()})

    @property
    def steps(self) -> int:
        """The number of completed steps."""
        return int(self._client.state()["step"])

    @property
    def time(self) -> float:
        """The simulated time."""
        return float(with_nan(self._client.state()["time"]))

    @property
    def paused(self) -> bool:
        """Whether the run is at rest."""
        return bool(self._client.state()["paused"])

    @property
    def ended(self) -> str | None:
        """The condition that has ended the last steps, if one has: that of `run`, or the scene's own."""
        ended: str | None = self._client.state()["ended"]
        return ended

    @property
    def problem(self) -> str | None:
        """An error that lasts until an edit, a seek or a reset mends it, such as a blow-up."""
        problem = self._client.state()["problem"]
        return None if problem is None else self._client.shorten(problem)

    @property
    def device(self) -> str:
        """The name of the OpenCL device."""
        return str(self._client.state()["device"])

    def __getitem__(self, name: str) -> _npy.Array:
        """Return a copy of a buffer. Changing the copy does not change the run until it is assigned back."""
        with self._client.request("GET", _buffer_route(name)) as response:
            return _npy.read(response)

    def __setitem__(self, name: str, value: ArrayLike) -> None:
        """Replace a buffer by an array of its shape, or fill it with a number."""
        route = _buffer_route(name)
        array = to_buffer(name, value, self.buffers[name])
        with self._client.request("PUT", route, _npy.encode(array), "application/octet-stream") as response:
            response.read()

    def __iter__(self) -> Iterator[str]:
        return iter(self.buffers)

    def step(self, steps: int = 1, *, every: int | None = None, progress: bool | None = None) -> None:
        """Take so many steps, or fewer if the scene's own `until` ends it. Ctrl-C stops them, and the run stays usable.

        The history gets a sample at each multiple of `every`, and none if that is 0.
        `progress` turns the bar on or off. By default it shows for a long call, in a terminal or a notebook.
        """
        steps = whole("steps", steps)
        with Stepping(self._client, steps, every, progress) as stepping:
            stepping.take(steps)

    def run(
        self,
        until: str | Callable[[Simulation], object],
        *,
        max_steps: int | None = None,
        check_every: int = 1,
        every: int | None = None,
        progress: bool | None = None,
    ) -> None:
        """Take steps until a condition holds. To take `max_steps` first, or to reach the scene's end, is an Error.

        `until` is an expression, which the server tests after each step, or a function of the simulation, which is
        called after each `check_every` steps. `every` and `progress` are as for `step`.
        """
        most = None if max_steps is None else whole("max_steps", max_steps)
        check_every = whole("check_every", check_every, 1)
        if callable(until):
            function = until
            with Stepping(self._client, most, every, progress) as stepping:
                stepping.until_true(lambda: function(self), check_every)
            return
        if not isinstance(until, str) or not until.strip():
            raise Error(f"until cannot be {until!r}", 'Give an expression such as "time >= 2", or a function. For a count, use step.')
        if check_every != 1:
            raise Error("check_every is for a function, and an expression is tested after each step", "Leave it out.")
        with Stepping(self._client, most, every, progress) as stepping:
            stepping.until_expression(until)

    def seek(self, step: int) -> None:
        """Go to exactly the state of another step in the history, and pause. The params stay as they are."""
        self._client.call("POST", "/seek", {"step": whole("step", step)})

    def reset(self) -> None:
        """Go back to step 0, with the present params. After a kernel's crash, this starts the run again."""
        self._client.call("POST", "/reset")

    def play(self) -> None:
        """Let the run go on by itself, as in a window."""
        self._client.call("POST", "/play")

    def pause(self) -> None:
        """Bring the run to rest. This also ends the steps of another thread or script."""
        self._client.call("POST", "/pause")

    def reload(self) -> None:
        """Read the scene's files again. If they have an error, it is raised, and the last version that worked stays."""
        self._client.call("POST", "/reload")

    def checkpoint(self, path: Path) -> None:
        """Write the whole state to a file on this machine, from which `open(scene, resume=path)` goes on."""
        with contextlib.closing(self._client.download("/checkpoint")) as chunks:
            write_atomically(path, chunks)

    def picture(
        self, size: Sequence[int] | None = None, *, scale: float | None = None, window: int | None = None, format: str = "png"
    ) -> Picture:
        """Draw what `tandem render` would. `size` is (width, height), `window` counts from 1, and `format` may be "svg" or "pdf"."""
        return draw(self._client, size, scale, window, format)

    def history(self) -> History:
        """Return the probes' samples up to the present step."""
        return parse_history(self._client.call("GET", "/probes"))

    def events(self, after: int = 0, *, wait: float = 0) -> list[Event]:
        """Return the events whose id is greater than `after`. If there is none, wait up to `wait` seconds for one, at most 60."""
        query = urllib.parse.urlencode({"after": whole("after", after), "wait": wait})
        events = self._client.call("GET", "/events?" + query)["events"]
        return [Event(event["id"], event["kind"], self._client.shorten(event["text"])) for event in events]

    def log(self) -> list[str]:
        """Return the latest 500 lines that Tandem and the kernels have printed."""
        try:
            return [self._client.shorten(line) for line in self._client.call("GET", "/log")["lines"]]
        except Error:
            # The log is wanted most when the server has ended, and we have read all that our own has printed.
            if self._client.process is None:
                raise
            return list(self._client.process.output.log)

    def __repr__(self) -> str:
        return f"<tandem.Simulation at {self._client.address}{', closed' if self._client.is_closed else ''}>"

    def _repr_html_(self) -> str:
        return _notebook.describe(self._client)

    def __reduce__(self) -> NoReturn:
        raise Error("a simulation cannot be pickled or copied", "Pass its url to tandem.connect, or write a checkpoint.")


def _buffer_route(name: object) -> str:
    # A name of only dots would be a path to another route.
    if not isinstance(name, str) or not name.strip("."):
        raise Error(f"{name!r} is not the name of a buffer", 'Give one of sim.buffers, and index its array, as in sim["u"][0].')
    return "/buffers/" + urllib.parse.quote(name, safe="")
