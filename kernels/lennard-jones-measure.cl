// The energy, the pressure and the structure of Lennard-Jones atoms.

#include "lennard-jones.h"

#define BOND 1.4f // Atoms that are closer than this are in each other's first shell.

float2 complex_product(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// The 13 real spherical harmonics of degree 6 in the direction u, scaled so that their squares add up to 1.
float16 harmonics(float3 u) {
    float z = u.z, z2 = z * z;
    float2 m1 = u.xy, m2 = complex_product(m1, m1), m3 = complex_product(m2, m1);
    float2 m4 = complex_product(m2, m2), m5 = complex_product(m3, m2), m6 = complex_product(m3, m3);
    return (float16)((((231 * z2 - 315) * z2 + 105) * z2 - 5) / 16, 0,
                     sqrt(21.0f) / 8 * ((33 * z2 - 30) * z2 + 5) * z * m1,
                     sqrt(210.0f) / 32 * ((33 * z2 - 18) * z2 + 1) * m2,
                     sqrt(210.0f) / 16 * (11 * z2 - 3) * z * m3,
                     sqrt(63.0f) / 16 * (11 * z2 - 1) * m4,
                     sqrt(1386.0f) / 16 * z * m5,
                     sqrt(462.0f) / 32 * m6, 0, 0);
}

float norm(float16 v) { return sqrt(dot(v.lo.lo, v.lo.lo) + dot(v.lo.hi, v.lo.hi) + dot(v.hi.lo, v.hi.lo) + dot(v.hi.hi, v.hi.hi)); }

// The harmonics of the directions to an atom's first shell, by slot. A full shell has 12 atoms.
kernel void find_bonds(global const float4 *sorted, global const uint *grid, global const float *box, global float16 *bonds, int n) {
    int slot = get_global_id(0), count = 0;
    if (slot >= n) return;
    float3 p = sorted[slot].xyz;
    float16 sum = 0;
    GRID_NEAR_SLOTS(other, grid, p) {
        float3 d = separation(p, sorted[other].xyz, *box);
        if (squared(d) >= BOND * BOND || other == slot) continue;
        sum += harmonics(d * rsqrt(squared(d)));
        count++;
    }
    bonds[slot] = sum / max(count, 12);
}

// Gives each atom half of its pairs' energy and virial, so that the means over all atoms are those of the substance.
// Its order q₆ is what is left of the bonds' harmonics in a mean over its first shell. In a crystal all atoms have the same
// bonds, and a perfect face-centred one gives 0.575. In a liquid they cancel, to about 0.15.
kernel void measure(global const float4 *sorted, global const float4 *vel, global const float16 *bonds, global const uint *grid,
                    global const float *box, global float4 *state, int n, float cutoff) {
    int slot = get_global_id(0), count = 1;
    if (slot >= n) return;
    float3 p = sorted[slot].xyz;
    float energy = 0, virial = 0;
    float16 shell = bonds[slot];
    GRID_NEAR_SLOTS(other, grid, p) {
        float r2 = squared(separation(p, sorted[other].xyz, *box));
        if (r2 >= cutoff * cutoff || other == slot) continue;
        energy += pair_energy(1 / r2) / 2;
        virial += pair_virial(1 / r2) / 2;
        if (r2 >= BOND * BOND) continue;
        shell += bonds[other];
        count++;
    }
    // The tail corrections take the atoms beyond the cutoff to be spread evenly.
    float density = n / pown(*box, 3), inverse_cube = pown(cutoff, -3), inverse_ninth = pown(cutoff, -9);
    energy += 8 * M_PI_F * density * (inverse_ninth / 9 - inverse_cube / 3);
    virial += 16 * M_PI_F * density * (2 * inverse_ninth / 3 - inverse_cube);

    uint i = grid_particle(grid, slot);
    float temperature = squared(vel[i].xyz) / 3;
    state[i] = (float4)(energy, density * (temperature + virial / 3), temperature, norm(shell) / max(count, 13));
}

// What is drawn: each atom with its radius. In the upper part of the box an atom shrinks away as it loses its order,
// so that the crystal stands out of the melt. NaN hides an atom.
kernel void show(global const float4 *pos, global const float4 *state, global const float *box, global float4 *shown, int n, float cutaway) {
    int i = get_global_id(0);
    if (i >= n) return;
    float size = pos[i].y > 1 - cutaway ? smoothstep(0.3f, 0.37f, state[i].w) : 1;
    shown[i] = size > 0 ? (float4)(pos[i].xyz, size * 0.54f / *box) : (float4)NAN;
}

// Fills a column of `room` elements with the distances from one atom to the others within reach, of which there are about 420
// at the highest density. The rest of the column is -1, which lies outside the histogram's range.
kernel void list_distances(global const float4 *pos, global const uint *wide_grid, global const float *box, global float *distances,
                           int n, int centres, int room, float reach) {
    int centre = get_global_id(0), row = 0;
    if (centre >= centres) return;
    uint i = (long)centre * n / centres;
    float3 p = pos[i].xyz;
    GRID_NEAR(j, wide_grid, p) {
        float r2 = squared(separation(p, pos[j].xyz, *box));
        if (r2 < reach * reach && j != i && row < room) distances[row++ * centres + centre] = sqrt(r2);
    }
    for (; row < room; row++) distances[row * centres + centre] = -1;
}

// Divides each bin's pairs by those that an ideal gas has in the same shell.
kernel void normalise(global const uint *pairs, global const float *box, global float *g, int n, int centres, float reach) {
    int bin = get_global_id(0);
    float width = reach / get_global_size(0), inner = bin * width, outer = inner + width;
    float shell = 4 * M_PI_F / 3 * (pown(outer, 3) - pown(inner, 3));
    g[bin] = pairs[bin] / (centres * shell * n / pown(*box, 3));
}
