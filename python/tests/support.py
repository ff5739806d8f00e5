"""What the tests share."""

import os
import pathlib
import struct
import subprocess
import time

PACKAGE = pathlib.Path(__file__).resolve().parent.parent

# The seconds after which a test takes something that it waits for as hung. It judges no speed.
PATIENCE = 120

# No test lets so many steps finish.
ENDLESS = 10**12

# The counter adds rate to each of its 12 cells in each step.
KERNEL = """
kernel void count(global float *u, float rate, int stray, int say) {
    size_t i = get_global_id(0);
    u[stray ? 1L << 44 : i] += rate;
    if (say && i == 0) printf("said %d\\n", say);
}
"""

SCENE = """
title = "<b>Counter</b>"
dt = 0.5
params = { n = 4, rate = 1.0, wind = [1.0, 0, 0], lit = false, tint = "#ff0000", stray = 0, say = 0 }
require = [{ that = "rate >= 0", why = "It only counts up." }]
buffers.u = { type = "float", size = ["n", 3] }
step = [{ kernel = "count", over = "len(u)" }]
layers = [{ type = "image", source = "u", color = { map = "gray", range = [0, 10] } }]
probes.total = { of = "u", reduce = "sum" }
probes.undefined = "sqrt(-1 - total)"
"""


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "what the test waits for has not happened"
        time.sleep(0.01)


def parents():
    """Return the parent of each process that is alive. A zombie is not."""
    found = {}
    for path in pathlib.Path("/proc").glob("[0-9]*/stat"):
        try:
            state, parent = path.read_text().rpartition(")")[2].split()[:2]
        except OSError:
            continue
        if state != "Z":
            found[int(path.parent.name)] = int(parent)
    return found


def descendants(pid=None):
    table = parents()
    found, level = set(), {pid or os.getpid()}
    while level := {child for child, parent in table.items() if parent in level}:
        found |= level
    return found


def alive(pids):
    return set(pids) & set(parents())


def run(*command, **options):
    """Run a command that must succeed, and return its stdout."""
    result = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def png_size(data):
    assert data.startswith(b"\x89PNG\r\n\x1a\n")
    return struct.unpack(">II", data[16:24])
