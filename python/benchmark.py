"""Measure what Python pays to drive a run: small calls, large arrays, and the server's memory for them.

Run it as `python3 python/benchmark.py`. It needs only NumPy, and exits with 1 if a figure misses its target.
"""

from __future__ import annotations

import argparse
import itertools
import os
import pathlib
import statistics
import sys
import time
from collections.abc import Callable

import numpy as np

import tandem

KERNEL = "kernel void add(global float *u, float rate) { u[get_global_id(0)] += rate; }"

SCENE = """
params = { n = 64, rate = 0.5 }
buffers.u = { type = "float", size = "n" }
step = [{ kernel = "add", over = "u" }]
"""

MOST_MILLISECONDS = 1
LEAST_MEGABYTES_A_SECOND = 500
# The target is one copy. The tenth is for all else that the server allocates meanwhile.
MOST_COPIES = 1.1


def median_seconds(call: Callable[[], object], repeats: int) -> float:
    samples = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def report(what: str, figure: str, is_met: bool) -> bool:
    print(f"{what:<36}{figure:>14}{'' if is_met else '   misses its target'}", flush=True)
    return is_met


def small_calls(sim: tandem.Simulation, repeats: int) -> list[bool]:
    rates = itertools.cycle([0.25, 0.5])
    calls: dict[str, Callable[[], object]] = {
        "sim.steps": lambda: sim.steps,
        "sim.step()": sim.step,
        'sim.params["rate"] = x': lambda: sim.params.update(rate=next(rates)),
    }
    verdicts = []
    for name, call in calls.items():
        # The first call may compile a kernel.
        call()
        milliseconds = 1e3 * median_seconds(call, repeats)
        verdicts.append(report(name, f"{milliseconds:.3f} ms", milliseconds < MOST_MILLISECONDS))
    return verdicts


def descendants(pid: int) -> list[int]:
    """Return the processes below one. Only Linux lists them so, and elsewhere there seem to be none."""
    found = []
    for status in pathlib.Path("/proc").glob("[0-9]*/status"):
        try:
            is_child = f"\nPPid:\t{pid}\n" in status.read_text()
        except OSError:
            continue
        if is_child:
            found += [int(status.parent.name), *descendants(int(status.parent.name))]
    return found


def peak_bytes(pid: int) -> int:
    """Return the most resident memory that a process has had. Some sandboxes do not count it, and give 0."""
    lines = pathlib.Path(f"/proc/{pid}/status").read_text().splitlines()
    return sum(1024 * int(line.split()[1]) for line in lines if line.startswith("VmHWM:"))


def transfers(sim: tandem.Simulation, repeats: int) -> list[bool]:
    array = np.random.default_rng(0).random(sim.buffers["u"].shape, np.float32)
    # After a step, all of a CPU device's buffer is resident, and so is not taken for a copy.
    sim.step()
    before = {pid: peak_bytes(pid) for pid in descendants(os.getpid())}

    def write() -> None:
        sim["u"] = array

    verdicts = []
    for name, call in (("writing", write), ("reading", lambda: sim["u"])):
        speed = array.nbytes / 1e6 / median_seconds(call, repeats)
        verdicts.append(report(f"{name} {array.nbytes / 1e6:.0f} MB", f"{speed:.0f} MB/s", speed >= LEAST_MEGABYTES_A_SECOND))
    if not np.array_equal(sim["u"], array):
        sys.exit("The array that came back is not the one that was written.")

    if not any(before.values()):
        print("This system does not tell the peak memory of a process, so the server's copies are not counted.")
        return verdicts
    growths = [(peak_bytes(pid) - peak) / array.nbytes for pid, peak in before.items()]
    verdicts.append(report("growth of the server's peak memory", f"{sum(growths):.2f} arrays", sum(growths) <= MOST_COPIES))
    print("  by process, the listener first: " + ", ".join(f"{growth:.2f}" for growth in growths))
    return verdicts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", help="the OpenCL device: an index, or part of its name")
    parser.add_argument("--megabytes", type=int, default=256, help="the size of the array (default 256)")
    parser.add_argument("--calls", type=int, default=2000, help="how often each small call is timed (default 2000)")
    parser.add_argument("--transfers", type=int, default=7, help="how often the array goes each way (default 7)")
    options = parser.parse_args()

    with tandem.open_text(SCENE, KERNEL, device=options.device) as sim:
        print(f"{sim.device}, Python {sys.version.split()[0]}, NumPy {np.__version__}. Times are medians.")
        verdicts = small_calls(sim, options.calls)
    with tandem.open_text(SCENE, KERNEL, device=options.device, set={"n": options.megabytes * 250_000}) as sim:
        verdicts += transfers(sim, options.transfers)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
