"""Fit a param with SciPy: find a rod's diffusivity from the temperatures that a sensor on it reads."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

import tandem

KERNEL = """
kernel void spark(global float *u, int n, float dx) {
    int i = get_global_id(0);
    u[i] = i == n / 2 ? 1 / dx : 0;
}

kernel void conduct(global const float *u, global float *next, int n, float diffusivity, float dx, float dt) {
    int i = get_global_id(0);
    next[i] = u[i] + diffusivity * dt / (dx * dx) * (u[max(i - 1, 0)] - 2 * u[i] + u[min(i + 1, n - 1)]);
}
"""

SCENE = """
dt = 0.002
params = { n = 400, dx = 0.05, diffusivity = 0.1 }
buffers.u = { type = "float", size = "n" }
buffers.next = { type = "float", size = "n" }
init = [{ kernel = "spark", over = "u" }]
step = [{ kernel = "conduct", over = "u" }, { swap = ["u", "next"] }]
probes.sensor = { of = "u", at = ["n / 2 + round(1 / dx)"] }
"""

# In place of measurements, these are the exact temperatures at a distance of 1 from the spark, with 1% of noise.
TRUE_DIFFUSIVITY = 0.23
times = np.linspace(0.2, 4, 20)
measured = np.exp(-1 / (4 * TRUE_DIFFUSIVITY * times)) / np.sqrt(4 * np.pi * TRUE_DIFFUSIVITY * times)
measured *= np.random.default_rng(1).normal(1, 0.01, len(times))


def misfit(guess: NDArray[np.float64], sim: tandem.Simulation) -> NDArray[np.float64]:
    sim.params["diffusivity"] = guess[0]
    sim.reset()
    sim.step(2000, every=100)
    history = sim.history()
    return np.asarray(np.interp(times, history.time, history["sensor"]) - measured)


with tandem.open_text(SCENE, KERNEL) as simulation:
    # The kernel has single precision, in which SciPy's default difference would vanish. The upper bound keeps it stable.
    fit = least_squares(misfit, [0.1], bounds=(0.01, 0.6), diff_step=1e-2, xtol=1e-4, args=(simulation,))

print(f"diffusivity {fit.x[0]:.4f}")
