// The Ising model on a periodic square lattice, by the heat bath. The coupling and Boltzmann's constant are 1.

#include "tandem/random.h"

int around(global const char *spin, int x, int y, int n) {
    return spin[y * n + (x + 1) % n] + spin[y * n + (x + n - 1) % n] + spin[(y + 1) % n * n + x] + spin[(y + n - 1) % n * n + x];
}

kernel void start(global char *spin, float up, uint seed) {
    int i = get_global_id(0);
    spin[i] = random_uniform(seed, i, 0, 0).x < up ? 1 : -1;
}

// No two cells of one colour of a chessboard touch, so all of them can change at once.
kernel void flip(global char *spin, int n, int colour, float4 chance, uint seed, uint step) {
    int y = get_global_id(1), x = 2 * get_global_id(0) + (y + colour) % 2, i = y * n + x;
    int field = around(spin, x, y, n);
    float up = field == 0 ? 0.5f : field == -4 ? chance.x : field == -2 ? chance.y : field == 2 ? chance.z : chance.w;
    spin[i] = random_uniform(seed, i, step, 1).x < up ? 1 : -1;
}

// Keeps each cell's mean spin and energy: over all the samples, until there are `memory` of them.
kernel void average(global const char *spin, global float2 *mean, int n, float samples, float memory) {
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    float2 now = (float2)(spin[i], -0.5f * spin[i] * around(spin, x, y, n));
    mean[i] += (now - mean[i]) / min(samples, memory);
}
