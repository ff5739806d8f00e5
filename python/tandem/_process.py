"""A `tandem serve` of our own, which never outlives the script."""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import weakref

from ._errors import Error
from ._output import Output

_SECONDS_TO_END = 10


def find_program() -> str:
    named = os.environ.get("TANDEM")
    program = shutil.which(os.path.expanduser(named or "tandem"))
    if program is not None:
        return program
    if named:
        raise Error(f"TANDEM={named}: there is no such program", "Set TANDEM to the path of Tandem's program, or unset it to use the PATH.")
    raise Error("the program tandem is not on the PATH", "Install Tandem, or set the environment variable TANDEM to its path.")


class Process:
    """The server ends when its stdin does. We hold that pipe, so the system closes it however the script ends."""

    def __init__(self, arguments: list[str], folder: str | None) -> None:
        """Start the server. `folder` has temporary files that it reads, and is removed when it stops."""
        self._folder = folder
        self._owner = os.getpid()
        program = find_program()
        # In a group of its own, the server gets neither the terminal's Ctrl-C nor a notebook's interrupt.
        flags = 0
        if sys.platform == "win32":
            flags = subprocess.CREATE_NEW_PROCESS_GROUP
        try:
            self._popen = subprocess.Popen(
                [program, "serve", "--while-stdin", *arguments],
                stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, bufsize=0,
                start_new_session=True, creationflags=flags,
            )
        except (OSError, ValueError) as error:
            raise Error(f"{program}: this cannot be started: {error}", "Check that `tandem version` works in a terminal.") from None
        assert self._popen.stdin and self._popen.stdout and self._popen.stderr
        self._stdin = self._popen.stdin
        _processes.add(self)
        self.output = Output(self._popen.stdout, self._popen.stderr, self.shorten)

    def shorten(self, text: str) -> str:
        """Leave the temporary folder out of a message, so that files have the names that the script gave them."""
        return text.replace(self._folder + os.sep, "") if self._folder else text

    def stop(self) -> None:
        """End the server and wait for it. In a forked child this does nothing, since the server is the parent's."""
        if os.getpid() != self._owner:
            return
        try:
            self._stdin.close()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._popen.wait(_SECONDS_TO_END)
        finally:
            if self._popen.poll() is None:
                self._kill()
            self.output.wait()
            if self._folder:
                shutil.rmtree(self._folder, ignore_errors=True)

    def failure(self) -> Error | None:
        """Return the server's own account, if it has failed or does so within a moment."""
        if os.getpid() != self._owner:
            return None
        try:
            code = self._popen.wait(2)
        except subprocess.TimeoutExpired:
            return None
        self.output.wait()
        lines = self.output.errors()
        if code == 0:
            return None
        if code < 0 or not lines:
            how = f"was ended by signal {-code}" if code < 0 else f"ended with exit code {code}"
            return Error("\n".join([f"Tandem {how}", *lines[-10:]]), "Open the scene again. `tandem doctor` checks the drivers.")
        # Tandem indents a remedy, and marks a quoted line of source with a bar.
        has_fix = len(lines) > 1 and lines[-1].startswith("  ") and not lines[-1].startswith("  |")
        fix = lines.pop().strip() if has_fix else ""
        return Error("\n".join(lines), fix)

    def disown(self) -> None:
        """Close a forked child's copy of the pipe, which would keep the server alive after the parent."""
        self._stdin.close()
        # Popen thereby learns that the server is no child of this process, and does not warn that it still runs.
        self._popen.poll()

    def _kill(self) -> None:
        if sys.platform == "win32":
            self._popen.kill()
        else:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.wait()


_processes: weakref.WeakSet[Process] = weakref.WeakSet()


def _disown_all() -> None:
    for process in _processes:
        process.disown()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_disown_all)
