// Gray-Scott reaction and diffusion in a cube that wraps: see gray-scott.cl. A cell holds (u, v).

#include "tandem/noise.h"

#define CELL (int3)(get_global_id(0), get_global_id(1), get_global_id(2))
#define INDEX ((get_global_id(2) * n + get_global_id(1)) * n + get_global_id(0))

// From 0 in the middle of the cube to 1 at its faces.
float radius(int3 cell, int n) { return length(convert_float3(2 * cell + 1 - n)) / n; }

// Pure U, with clumps of V near the middle.
kernel void sow(global float2 *state, int n, ulong seed, float spread) {
    bool clump = radius(CELL, n) < spread && noise_value(seed, (convert_float3(CELL) + 0.5f) / 9) > 0;
    state[INDEX] = clump ? (float2)(0.5f, 0.25f) : (float2)(1, 0);
}

kernel void react(global const float2 *state, global float2 *next, int n, float dt, float Du, float Dv, float F, float k) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), i = INDEX;
    int row = n, plane = n * n, last = n - 1;
    float2 c = state[i];
    float2 laplacian = state[x ? i - 1 : i + last] + state[x < last ? i + 1 : i - last]
                     + state[y ? i - row : i + last * row] + state[y < last ? i + row : i - last * row]
                     + state[z ? i - plane : i + last * plane] + state[z < last ? i + plane : i - last * plane] - 6 * c;
    float reaction = c.x * c.y * c.y;
    next[i] = c + dt * ((float2)(Du, Dv) * laplacian + (float2)(F * (1 - c.x) - reaction, reaction - (F + k) * c.y));
}

// Only a ball is shown. v fades at its edge, so that the surface closes there.
kernel void carve(global const float2 *state, global float2 *shape, int n) {
    float r = radius(CELL, n);
    shape[INDEX] = (float2)(state[INDEX].y * clamp((1 - r) * n / 8, 0.0f, 1.0f), r);
}
