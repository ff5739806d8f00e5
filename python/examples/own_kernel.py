"""Run a kernel of your own on NumPy arrays: the periods of a thousand pendulums, each let go from another angle."""

import numpy as np

import tandem

KERNEL = """
kernel void swing(global float *angle, global float *speed, global float *period, float time, float dt) {
    int i = get_global_id(0);
    float before = angle[i];
    speed[i] -= dt / 2 * sin(angle[i]);
    angle[i] += dt * speed[i];
    speed[i] -= dt / 2 * sin(angle[i]);

    // A pendulum first passes the bottom after a quarter of its period.
    if (period[i] == 0 && angle[i] <= 0) period[i] = 4 * (time + dt * before / (before - angle[i]));
}
"""

SCENE = """
dt = 0.005
params.n = 1
step = [{ kernel = "swing", over = "angle" }]
probes.shortest = { of = "period", reduce = "min" }

[buffers]
angle = { type = "float", size = "n" }
speed = { type = "float", size = "n" }
period = { type = "float", size = "n" }
"""

degrees = np.linspace(0.17, 170, 1000)

with tandem.open_text(SCENE, KERNEL, set={"n": len(degrees)}) as sim:
    sim["angle"] = np.radians(degrees)
    sim.run("shortest > 0", max_steps=10_000)
    periods = sim["period"]

print("degrees  period")
for amplitude, period in zip(degrees[99::100], periods[99::100]):
    print(f"{amplitude:7.1f} {period:7.4f}")
