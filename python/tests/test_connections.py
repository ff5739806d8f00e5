"""Connections that fail in ways that the real server cannot be asked to, against a stand-in."""

import http.server
import io
import json
import os
import pathlib
import signal
import socket
import threading

import numpy as np
import pytest

import tandem
from support import PATIENCE

BUFFER = {"type": "float", "dtype": "<f4", "shape": [8_000_000], "writable": True, "origin": False}
STATE = json.dumps({"step": 3, "buffers": {"u": BUFFER}}).encode()


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self, body, status=200, missing=0):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body) + missing))
        self.end_headers()
        self.wfile.write(body)
        self.close_connection = missing > 0

    def serve(self):
        route = self.path.removeprefix("/api/v1")
        self.server.requests.append((route, self.connection))
        self.server.routes.get(route, lambda handler: handler.answer(STATE))(self)

    do_GET = do_POST = do_PUT = serve

    def log_message(self, *arguments):
        """Keep the tests' output clean."""


@pytest.fixture
def server():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.routes = {}
        server.url = f"http://127.0.0.1:{server.server_port}/#token=secret"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def sim(server):
    with tandem.connect(server.url) as sim:
        yield sim


def test_one_connection_is_kept_and_is_replaced_when_the_server_closes_it(server, sim):
    assert [sim.steps, sim.steps] == [3, 3]
    [connection] = {connection for _, connection in server.requests}
    connection.shutdown(socket.SHUT_RDWR)
    sim.reset()
    assert [route for route, used in server.requests if used is not connection] == ["/reset"]


def test_a_change_is_never_sent_twice(server, sim):
    server.routes["/step"] = lambda handler: setattr(handler, "close_connection", True)
    with pytest.raises(tandem.Error, match="may have taken effect"):
        sim.step()
    assert [route for route, _ in server.requests].count("/step") == 1
    assert sim.steps == 3


def test_after_ctrl_c_the_pause_does_not_overtake_the_steps(server, sim):
    paused = threading.Event()
    overtaken = []

    def step(handler):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
        handler.rfile.read()
        # This gives a client that does not wait the time to show it.
        overtaken.append(paused.wait(0.1))

    server.routes["/step"] = step
    server.routes["/pause"] = lambda handler: paused.set() or handler.answer(STATE)
    before = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            sim.step()
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert paused.is_set() and overtaken == [False]


def test_a_proxy_in_the_environment_is_not_used(server, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "")
    tandem.connect(server.url).close()
    # A request through a proxy would have the whole URL as its path.
    assert [route for route, _ in server.requests] == ["/openapi.json"]


def test_a_short_array_is_an_error(server, sim):
    file = io.BytesIO()
    np.save(file, np.zeros(100))
    server.routes["/buffers/u"] = lambda handler: handler.answer(file.getvalue()[:-8], missing=8)
    with pytest.raises(tandem.Error, match="cut short"):
        sim["u"]


def test_a_short_checkpoint_leaves_the_older_file(server, sim):
    pathlib.Path("run.state").write_text("older")
    server.routes["/checkpoint"] = lambda handler: handler.answer(b"newer", missing=8)
    with pytest.raises(tandem.Error, match="cut short"):
        sim.checkpoint("run.state")
    assert os.listdir() == ["run.state"]
    assert pathlib.Path("run.state").read_text() == "older"


def test_a_refusal_that_comes_before_the_array_is_sent_is_heard(server, sim):
    def refuse(handler):
        handler.answer(b'{"error": "not now", "fix": "Wait."}', 409)
        handler.close_connection = True

    server.routes["/buffers/u"] = refuse
    with pytest.raises(tandem.Error, match="^not now\n  Wait.$"):
        sim["u"] = 0


@pytest.mark.parametrize("status", [200, 404])
def test_another_kind_of_server_is_told_apart(server, status):
    server.routes["/openapi.json"] = lambda handler: handler.answer(b"<html>", status)
    with pytest.raises(tandem.Error, match="the answer is not Tandem's"):
        tandem.connect(server.url)


def test_a_refused_connection_names_the_address():
    # The port is ours, and nothing listens on it.
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(tandem.Error, match=f"^{address}: there is no answer"):
            tandem.connect(f"http://{address}/#token=secret")


def test_close_ends_a_call_that_waits(server, sim):
    def stall(handler):
        sim.close()
        handler.connection.settimeout(PATIENCE)
        handler.rfile.read()

    server.routes["/step"] = stall
    with pytest.raises(tandem.Error, match="the simulation is closed"):
        sim.step()
