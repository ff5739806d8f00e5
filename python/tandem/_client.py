"""Requests to a server, with every failure as an Error."""

from __future__ import annotations

import contextlib
import http.client
import json
import re
import urllib.parse
import weakref
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any

from ._connections import Connection, Pool, drop, is_readable, withdraw
from ._errors import Error, UnknownName
from ._process import Process
from ._records import State

_SECONDS_PER_TICK = 0.2
_ADDRESS_FIX = "Give the whole line that `tandem serve` prints, as in http://127.0.0.1:8080/#token=…"


class Client:
    """The line to one server. A server of our own ends when this is closed or collected, or the interpreter exits."""

    def __init__(self, url: str, process: Process | None = None) -> None:
        self.address, host, port, self._token = _parse(url)
        self.process = process
        self._pool = Pool(host, port)
        self._is_closed = False
        self._finalizer = weakref.finalize(self, _release, self._pool, process)

    @property
    def url(self) -> str:
        return f"http://{self.address}/#token={self._token}"

    @property
    def is_closed(self) -> bool:
        return self._is_closed

    def close(self) -> None:
        self._is_closed = True
        self._finalizer()

    def shorten(self, text: str) -> str:
        return self.process.shorten(text) if self.process else text

    def state(self) -> State:
        return self.call("GET", "/state")

    def call(self, method: str, route: str, body: object = None, tick: Callable[[], None] | None = None) -> dict[str, Any]:
        """Send JSON, and return the JSON of the answer."""
        parts = [] if body is None else [memoryview(json.dumps(body, allow_nan=False).encode())]
        with self.request(method, route, parts, "application/json", tick) as response:
            data = response.read()
        answer = _json_object(data)
        if answer is None:
            raise self._not_tandem(response)
        return answer

    def download(self, route: str) -> Generator[bytes, None, None]:
        with self.request("GET", route) as response:
            while chunk := response.read(1 << 20):
                yield chunk
            if response.length:
                raise http.client.HTTPException("the file was cut short")

    @contextlib.contextmanager
    def request(
        self, method: str, route: str, parts: Sequence[memoryview] = (), kind: str = "", tick: Callable[[], None] | None = None
    ) -> Iterator[http.client.HTTPResponse]:
        """Yield a good response to be read. `tick` is called now and then until it comes.

        No request is ever sent twice, since a lost answer does not say whether it took effect.
        """
        self._check_open()
        connection = None
        try:
            connection = self._pool.take()
            self._send(connection, method, route, parts, kind)
            # Short waits also let Ctrl-C through on Windows, and when another thread has taken the signal.
            while not is_readable(connection, _SECONDS_PER_TICK):
                self._check_open()
                if tick is not None:
                    tick()
            with connection.getresponse() as response:
                if response.status != 200:
                    raise self._refusal(response)
                yield response
                response.read()
            finished, connection = connection, None
            self._pool.give_back(finished)
            if self._is_closed:
                self._pool.close()
        except KeyboardInterrupt:
            if connection is not None and method != "GET":
                withdraw(connection)
            raise
        except (OSError, http.client.HTTPException) as error:
            raise self._lost(error, may_have_changed=connection is not None and method != "GET") from None
        finally:
            # A connection that any exception has left in mid-request cannot be used again.
            if connection is not None:
                drop(connection)

    def _send(self, connection: Connection, method: str, route: str, parts: Sequence[memoryview], kind: str) -> None:
        connection.putrequest(method, "/api/v1" + route, skip_accept_encoding=True)
        connection.putheader("Authorization", "Bearer " + self._token)
        if method != "GET":
            connection.putheader("Content-Length", str(sum(len(part) for part in parts)))
        if parts:
            connection.putheader("Content-Type", kind)
        # A server that refuses a request may hang up before it has read the body. Its answer then says why.
        with contextlib.suppress(ConnectionError):
            connection.endheaders()
            for part in parts:
                connection.sock.sendall(part)

    def _check_open(self) -> None:
        if self._is_closed:
            raise Error("the simulation is closed", "Use it inside its with block, or open it again.")

    def _refusal(self, response: http.client.HTTPResponse) -> Error:
        answer = _json_object(response.read())
        if answer is None or "error" not in answer:
            return self._not_tandem(response)
        kind = UnknownName if response.status == 404 else Error
        return kind(self.shorten(str(answer["error"])), self.shorten(str(answer.get("fix", ""))))

    def _not_tandem(self, response: http.client.HTTPResponse) -> Error:
        return Error(f"{self.address}: the answer is not Tandem's (HTTP {response.status})", _ADDRESS_FIX)

    def _lost(self, error: Exception, may_have_changed: bool) -> Error:
        self._check_open()
        failure = self.process.failure() if self.process else None
        if failure is not None:
            return failure
        # The text of a bad status line is the other side's, which may echo the request.
        reason = str(error).replace(self._token, "…").strip() or type(error).__name__
        fix = "Check that Tandem still runs there, and any tunnel to it."
        if may_have_changed:
            fix += " The request may have taken effect, so look at the run before you repeat it."
        return Error(f"{self.address}: there is no answer from Tandem: {reason}", fix)


def _parse(url: str) -> tuple[str, str, int, str]:
    """Return the address, the host, the port and the token. An error never quotes the URL, which has the token in it."""
    with contextlib.suppress(ValueError):
        parts = urllib.parse.urlsplit(str(url).strip())
        token = re.fullmatch(r"token=([!-~]+)", parts.fragment)
        if parts.scheme == "http" and parts.hostname and token and re.fullmatch(r"[\w.:%\[\]-]+", parts.netloc):
            return parts.netloc, parts.hostname, 80 if parts.port is None else parts.port, token[1]
    raise Error("this is not the address of a Tandem server, with its token", _ADDRESS_FIX)


def _json_object(data: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(data)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _release(pool: Pool, process: Process | None) -> None:
    pool.close()
    if process is not None:
        process.stop()
