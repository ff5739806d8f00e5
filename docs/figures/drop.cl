// drop.cl
#include "tandem/stencil.h"

// A mass of 1 starts in the middle cell.
kernel void start(global float *u, int n, float dx) {
    int x = get_global_id(0), y = get_global_id(1);
    u[y * n + x] = x == n / 2 && y == n / 2 ? 1 / (dx * dx) : 0;
}

float square(float v) { return v * v; }

void spread(float *u, float dt, float dx) {
    float around = square(at(u, -1, 0)) + square(at(u, 1, 0)) + square(at(u, 0, -1)) + square(at(u, 0, 1));
    *u += dt / (dx * dx) * (around - 4 * square(*u));
}
