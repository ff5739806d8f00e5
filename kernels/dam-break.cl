// Water by weakly compressible smoothed-particle hydrodynamics, in a tank with a corner at the origin. y is up.
// Densities are relative to that at rest, and pressures are over it. h is the reach of a particle.

#include "tandem/grid.h"
#include "tandem/random.h"

// The column against the back wall: `across` particles wide and twice as high.
kernel void fill_column(global float4 *pos, global float4 *vel, int across, float spacing, ulong seed) {
    int i = get_global_id(0);
    float3 at = (float3)(i % across, i / across % (2 * across), i / (2 * across * across)) + 0.5f;
    pos[i] = (float4)(spacing * (at + 0.04f * (random_uniform(seed, i, 0, 0).xyz - 0.5f)), 1);
    vel[i] = 0;
}

// Copies in the grid's order, where neighbours lie side by side.
kernel void gather(global const float4 *pos, global const float4 *vel, global const uint *grid,
                   global float4 *sorted_pos, global float4 *sorted_vel, int n) {
    int slot = get_global_id(0);
    if (slot >= n) return;
    sorted_pos[slot] = pos[grid_particle(grid, slot)];
    sorted_vel[slot] = vel[grid_particle(grid, slot)];
}

// The walls are mirrors: near one, a particle also meets the neighbours of its own image. So the
// water slips along them, and is as dense there as anywhere. Each of the 8 images has a bit for each axis.
bool mirror(int image, float3 p, float3 tank, float h, float3 *at, float3 *flip) {
    float3 wall = (float3)(p.x > tank.x / 2 ? tank.x : 0, 0, p.z > tank.z / 2 ? tank.z : 0);
    *flip = (float3)(image & 1 ? -1 : 1, image & 2 ? -1 : 1, image & 4 ? -1 : 1);
    *at = p + (*flip - 1) * (p - wall);
    float3 gap = (*at - p) / 2;
    return gap.x * gap.x + gap.y * gap.y + gap.z * gap.z < h * h;
}

// Wendland's kernel is WENDLAND (1 - q)⁴ (1 + 4q) / h³ at a distance of q h.
#define WENDLAND (21 / (2 * M_PI_F))
// It sums to a little over 1 on the starting lattice, with h at 2 spacings.
#define LATTICE_SUM 1.0338f

// state gets the density, and the pressure over its square. Water does not pull.
kernel void weigh(global const float4 *sorted_pos, global const uint *grid, global float2 *state,
                  int n, float3 tank, float h, float spacing, float sound) {
    int slot = get_global_id(0);
    if (slot >= n) return;
    float sum = 0;
    for (int image = 0; image < 8; image++) {
        float3 p, flip;
        if (!mirror(image, sorted_pos[slot].xyz, tank, h, &p, &flip)) continue;
        GRID_NEAR_SLOTS(other, grid, p) {
            float3 d = p - sorted_pos[other].xyz;
            float squared = d.x * d.x + d.y * d.y + d.z * d.z;
            if (squared >= h * h) continue;
            float q = native_sqrt(squared) * (1 / h), rest = (1 - q) * (1 - q);
            sum += rest * rest * (1 + 4 * q);
        }
    }
    float share = spacing / h, density = sum * WENDLAND * share * share * share / LATTICE_SUM;
    state[slot] = (float2)(density, sound * sound * fmax(density - 1, 0.0f) / (density * density));
}

kernel void flow(global const float4 *sorted_pos, global const float4 *sorted_vel, global const float2 *state, global const uint *grid,
                 global float4 *pos, global float4 *vel, int n, float3 tank, float4 rock, float h, float spacing, float sound,
                 float viscosity, float gravity, float tilt, float dt, float3 mouse, int buttons) {
    int slot = get_global_id(0);
    if (slot >= n) return;
    float3 p = sorted_pos[slot].xyz, v = sorted_vel[slot].xyz, push = 0;
    float pressure = state[slot].y, drag = viscosity * sound * h / 2;
    for (int image = 0; image < 8; image++) {
        float3 at, flip, sum = 0;
        if (!mirror(image, p, tank, h, &at, &flip)) continue;
        GRID_NEAR_SLOTS(other, grid, at) {
            float3 d = at - sorted_pos[other].xyz;
            float squared = d.x * d.x + d.y * d.y + d.z * d.z;
            if (squared >= h * h) continue;
            // Monaghan's artificial viscosity acts between particles that approach.
            float3 closing = (sorted_vel[other].xyz - flip * v) * d;
            float approach = closing.x + closing.y + closing.z, rest = 1 - native_sqrt(squared) * (1 / h);
            float viscous = approach > 0 ? native_divide(drag * approach, squared + 0.0025f * h * h) : 0;
            sum += d * ((pressure + state[other].y + viscous) * rest * rest * rest);
        }
        push += flip * sum;
    }
    float share = spacing / h;
    float3 a = push * (20 * WENDLAND * share * share * share / (LATTICE_SUM * h * h)) + gravity * (float3)(tilt, -1, 0);
    if (buttons & 1 && distance(p, mouse) < 0.4f) a += 2.5f * gravity * normalize(mouse - p) - 4 * v;
    v += a * dt;
    p += v * dt;

    // Whatever would enter the rock or a wall slides along it.
    float3 out = p - rock.xyz;
    if (rock.w > 0 && dot(out, out) < rock.w * rock.w) {
        out = normalize(out);
        p = rock.xyz + rock.w * out;
        v -= fmin(dot(v, out), 0.0f) * out;
    }
    float3 inside = clamp(p, (float3)(0.1f * spacing), (float3)(tank.x, INFINITY, tank.z) - 0.1f * spacing);
    uint i = grid_particle(grid, slot);
    pos[i] = (float4)(inside, 1);
    vel[i] = (float4)(select((float3)0, v, inside == p), 0);
}

// What is drawn: each particle with its radius, whiter where it is fast, and then the rock.
kernel void show(global const float4 *pos, global const float4 *vel, global float4 *shown, global float4 *color, int n, float spacing, float4 rock) {
    int i = get_global_id(0);
    if (i == n) shown[i] = rock, color[i] = (float4)(0.9f, 0.45f, 0.25f, 1);
    if (i >= n) return;
    float pace = length(vel[i].xyz) / 5;
    float3 tint = mix((float3)(0.05f, 0.3f, 0.7f), (float3)(0.15f, 0.72f, 0.92f), smoothstep(0.0f, 0.55f, pace));
    shown[i] = (float4)(pos[i].xyz, 0.68f * spacing);
    color[i] = (float4)(mix(tint, (float3)1, smoothstep(0.45f, 1.0f, pace)), 1);
}

// The twelve edges of the tank.
kernel void outline(global float4 *edges, float3 tank) {
    int i = get_global_id(0), axis = i / 8, corner = (i % 8 << axis | i % 8 >> (3 - axis)) & 7;
    edges[i] = (float4)(tank * (float3)(corner & 1, corner >> 1 & 1, corner >> 2), 1);
}
