"""Connections to one server, kept open between requests."""

from __future__ import annotations

import collections
import contextlib
import http.client
import os
import socket
import time

_SECONDS_TO_CONNECT = 10
# An older connection may be closed by the server or a tunnel just as it is used, and a change cannot be sent again.
_SECONDS_KEPT = 5
_MOST_KEPT = 8
_SECONDS_TO_WITHDRAW = 2

Connection = http.client.HTTPConnection


class Pool:
    """Lends each request a connection of its own. It needs no lock, so threads, Ctrl-C and fork cannot leave one held."""

    def __init__(self, host: str, port: int) -> None:
        self._host = host
        self._port = port
        self._idle: collections.deque[tuple[Connection, int, float]] = collections.deque()

    def take(self) -> Connection:
        while entry := self._pop():
            connection, owner, since = entry
            # A forked child must not share its parent's connections. One that is readable while idle has been closed.
            if owner == os.getpid() and time.monotonic() - since < _SECONDS_KEPT and not is_readable(connection, 0):
                return connection
            connection.close()
        # http.client sets TCP_NODELAY, and never takes a proxy from the environment.
        connection = Connection(self._host, self._port, timeout=_SECONDS_TO_CONNECT)
        connection.connect()
        connection.sock.settimeout(None)
        return connection

    def give_back(self, connection: Connection) -> None:
        if connection.sock is None or len(self._idle) >= _MOST_KEPT:
            connection.close()
        else:
            self._idle.append((connection, os.getpid(), time.monotonic()))

    def close(self) -> None:
        while entry := self._pop():
            entry[0].close()

    def _pop(self) -> tuple[Connection, int, float] | None:
        try:
            return self._idle.pop()
        except IndexError:
            return None


def is_readable(connection: Connection, seconds: float) -> bool:
    """Wait so long for an answer, or for the connection's end."""
    connection.sock.settimeout(seconds)
    try:
        connection.sock.recv(1, socket.MSG_PEEK)
    except (BlockingIOError, socket.timeout):
        return False
    except ConnectionError:
        return True
    finally:
        connection.sock.settimeout(None)
    return True


def withdraw(connection: Connection) -> None:
    """Hang up on a request, and wait until the server has noticed. The next request could otherwise overtake it."""
    if connection.sock is not None:
        with contextlib.suppress(OSError):
            connection.sock.shutdown(socket.SHUT_WR)
            is_readable(connection, _SECONDS_TO_WITHDRAW)


def drop(connection: Connection) -> None:
    """End a connection so that the server sees it at once, even if a forked child has a copy of the socket."""
    if connection.sock is not None:
        with contextlib.suppress(OSError):
            connection.sock.shutdown(socket.SHUT_RDWR)
    connection.close()
