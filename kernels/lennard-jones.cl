// Langevin dynamics of Lennard-Jones atoms.

#include "lennard-jones.h"
#include "tandem/random.h"

#define MELTING_HEAT 3.0f

// A face-centred cubic crystal, whose atoms have the velocities of the temperature.
kernel void crystallise(global float4 *pos, global float4 *vel, global float *box, int across, float side, float nucleus,
                        float temperature, ulong seed) {
    int i = get_global_id(0), cell = i / 4, corner = i % 4;
    float3 in_cell = 0.25f + 0.5f * (float3)(corner & 1, corner >> 1, (corner & 1) ^ (corner >> 1));
    float3 p = ((float3)(cell % across, cell / across % across, cell / across / across) + in_cell) / across;
    pos[i] = (float4)(p, distance(p, (float3)0.5f) < nucleus);
    vel[i] = (float4)(sqrt(temperature) * random_normal(seed, i, 0, 1).xyz, 0);
    if (i == 0) *box = side;
}

// Copies the positions in the grid's order, where neighbours lie side by side.
kernel void gather(global const float4 *pos, global const uint *grid, global float4 *sorted, int n) {
    int slot = get_global_id(0);
    if (slot < n) sorted[slot] = pos[grid_particle(grid, slot)];
}

float3 force_on(uint slot, global const float4 *sorted, global const uint *grid, float box, float cutoff) {
    float3 p = sorted[slot].xyz, force = 0;
    GRID_NEAR_SLOTS(other, grid, p) {
        float3 d = separation(sorted[other].xyz, p, box);
        float r2 = squared(d);
        if (r2 >= cutoff * cutoff || other == slot) continue;
        float inverse_square = 1 / r2;
        force += pair_virial(inverse_square) * inverse_square * d;
    }
    return force;
}

// A leapfrog step: a kick by the forces, and then a drift. Halfway through the drift the heat bath takes a part of the
// velocity away and adds a random one. This order, known as BAOAB, gives very accurate averages of the positions.
kernel void advance(global const float4 *sorted, global const uint *grid, global const float *box, global float4 *pos, global float4 *vel,
                    int n, float cutoff, float temperature, float friction, float melting, float time, float dt, ulong seed, uint step) {
    int slot = get_global_id(0);
    if (slot >= n) return;
    float4 p = sorted[slot];
    // At the start the bath is hot, and then cold for as long. It holds the atoms tightly, and the nucleus waits.
    if (time < 2 * melting) {
        if (p.w == 1) return;
        temperature = time < melting ? MELTING_HEAT : temperature;
        friction = 5;
    }
    uint i = grid_particle(grid, slot);
    float3 kicked = vel[i].xyz + dt * force_on(slot, sorted, grid, *box, cutoff);
    float kept = exp(-friction * dt);
    float3 bathed = kept * kicked + sqrt((1 - kept * kept) * temperature) * random_normal(seed, i, step, 0).xyz;
    p.xyz += dt / 2 * (kicked + bathed) / *box;
    pos[i] = (float4)(p.xyz - floor(p.xyz), p.w);
    vel[i] = (float4)(bathed, 0);
}

// The box follows the density's slider by at most 5% in a unit of time. A sudden change would push the atoms into each other.
kernel void squeeze(global float *box, float side, float dt) {
    float most = 0.05f * dt * *box;
    *box = clamp(side, *box - most, *box + most);
}
