"""The ways to get a simulation."""

from __future__ import annotations

import os
import pathlib
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._client import Client
from ._errors import Error
from ._files import Path
from ._npy import Array
from ._process import Process
from ._simulation import Simulation
from ._values import to_flag

# A scene that extends the user's adds the kernel to it. Their text stays as it is, and so do its line numbers.
_WITH_KERNEL = 'extends = "scene.toml"\nprogram.sources = ["kernel.cl"]\n'


def connect(url: str) -> Simulation:
    """Join the run at the address that `tandem serve` or `--listen` has printed. Closing it leaves the server running."""
    client = Client(url)
    # A wrong address or token shows here. The description is asked for, since a run that has crashed gives no state.
    client.call("GET", "/openapi.json")
    return Simulation(client)


def open(
    scene: Path,
    *,
    set: Mapping[str, object] | None = None,
    load: Mapping[str, Path | Array] | None = None,
    columns: Mapping[str, Sequence[int | str]] | None = None,
    read: Mapping[str, object] | None = None,
    resume: Path | None = None,
    device: int | str | None = None,
    interop: str | None = None,
    config: Path | None = None,
    listen: int | str | None = None,
    check_bounds: bool = False,
) -> Simulation:
    """Start a built-in scene, or one in a file. It is paused at step 0, or where `resume` left off.

    The options are the flags of `tandem serve`. `load` takes arrays as well as files.
    """
    with _Launch() as launch:
        launch.add_options(
            set=set, load=load, columns=columns, read=read, resume=resume,
            device=device, interop=interop, config=config, listen=listen, check_bounds=check_bounds,
        )
        return launch.start(os.path.expanduser(scene))


def open_text(scene: str, kernel: str | None = None, *, files: Mapping[str, str | bytes] | None = None, **options: Any) -> Simulation:
    """Start a scene from its TOML text, with `kernel` as a source of its program. Errors call them scene.toml and kernel.cl.

    `files` has the contents of any further files that they name, such as headers. The other options are those of `open`.
    """
    with _Launch() as launch:
        launch.add_options(**options)
        path = launch.write("scene.toml", scene)
        if kernel is not None:
            launch.write("kernel.cl", kernel)
            path = launch.write("simulation.toml", _WITH_KERNEL)
        for name, contents in (files or {}).items():
            launch.write(name, contents)
        return launch.start(path)


class _Launch:
    """Gathers a server's flags and temporary files. If it does not come to a simulation, nothing is left behind."""

    def __init__(self) -> None:
        self._flags: list[str] = []
        self._folder: str | None = None
        self._process: Process | None = None

    def __enter__(self) -> _Launch:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if error is None:
            return
        if self._process is not None:
            self._process.stop()
        elif self._folder is not None:
            shutil.rmtree(self._folder, ignore_errors=True)

    def add_options(
        self,
        *,
        set: Mapping[str, object] | None = None,
        load: Mapping[str, Path | Array] | None = None,
        columns: Mapping[str, Sequence[int | str]] | None = None,
        read: Mapping[str, object] | None = None,
        resume: Path | None = None,
        device: int | str | None = None,
        interop: str | None = None,
        config: Path | None = None,
        listen: int | str | None = None,
        check_bounds: bool = False,
    ) -> None:
        for flag, values in (("set", set), ("columns", columns), ("read", read)):
            self._flags += [f"--{flag}={to_flag(name, value)}" for name, value in (values or {}).items()]
        for name, source in (load or {}).items():
            path = os.path.expanduser(source) if isinstance(source, (str, os.PathLike)) else self._save(name, source)
            self._flags.append(f"--load={name}={path}")
        for flag, file in (("resume", resume), ("config", config)):
            if file is not None:
                self._flags.append(f"--{flag}={os.path.expanduser(file)}")
        for flag, value in (("device", device), ("interop", interop), ("listen", listen)):
            if value is not None:
                self._flags.append(f"--{flag}={value}")
        if check_bounds:
            self._flags.append("--check-bounds")

    def write(self, name: str, contents: str | bytes) -> str:
        if not isinstance(contents, (str, bytes)):
            raise Error(f"{name}: its contents cannot be a {type(contents).__name__}", "Give the text itself. tandem.open takes a path.")
        try:
            path = self._new_file(name)
            path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        except OSError as error:
            raise _unwritable(name, error) from None
        return str(path)

    def start(self, scene: str) -> Simulation:
        process = self._process = Process([*self._flags, "--", scene], self._folder)
        url = process.output.first_line()
        if not url.startswith("http://"):
            raise process.failure() or Error("the program printed no address", "Check that TANDEM, or tandem on the PATH, is Tandem.")
        client = Client(url, process)
        # A run can still fail after it has printed its address.
        client.state()
        return Simulation(client)

    def _save(self, name: str, array: Array) -> str:
        try:
            path = self._new_file(name + ".npy")
            np.save(path, np.asarray(array), allow_pickle=False)
        except OSError as error:
            raise _unwritable(name, error) from None
        except ValueError:
            raise Error(f"{name}: this cannot be loaded", "Give an array of numbers, or the path of a file.") from None
        return str(path)

    def _new_file(self, name: str) -> pathlib.Path:
        relative = pathlib.PurePath(name)
        if relative.anchor or ".." in relative.parts:
            raise Error(f"{name}: this is outside the scene's folder", "Give a relative name, as in common.h.")
        if self._folder is None:
            self._folder = os.path.realpath(tempfile.mkdtemp(prefix="tandem-"))
        path = pathlib.Path(self._folder, relative)
        if path.exists():
            raise Error(f"{name}: the scene has a file of this name already", "Give it another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        return path


def _unwritable(name: str, error: OSError) -> Error:
    return Error(f"{name}: its temporary file cannot be written: {error.strerror or error}", "Set TMPDIR to a folder that has room.")
