// Stable fluids (after Stam), in a closed box 1 m high. Lengths are in metres.
//
// The grid is staggered: velocity[i].x is the flow through the left face of cell i, and .y that
// through its bottom. Dye has a finer grid of its own, and holds red, green, blue and heat.

#include "tandem/interpolate.h"
#include "tandem/noise.h"
#include "tandem/random.h"

#define CELL (int2)(get_global_id(0), get_global_id(1))
#define INDEX (get_global_id(1) * get_global_size(0) + get_global_id(0))
#define JETS 3

// Where to read each component for a point. Beyond the last faces are the walls, with no flow:
// as at the first faces, which wrapping finds there.
float2 for_x(float2 p, int2 size) { return clamp(p * size.y, (float2)(0, 0.5f), (float2)(size.x, size.y - 0.5f)) + (float2)(0.5f, 0); }
float2 for_y(float2 p, int2 size) { return clamp(p * size.y, (float2)(0.5f, 0), (float2)(size.x - 0.5f, size.y)) + (float2)(0, 0.5f); }

float2 flow(global const float2 *velocity, int2 size, float2 p) {
    return (float2)(interpolate_2d_float2(velocity, size, for_x(p, size), BOUNDARY_WRAP).x,
                    interpolate_2d_float2(velocity, size, for_y(p, size), BOUNDARY_WRAP).y);
}

// Where the flow carries p in dt, by the midpoint rule.
float2 carry(global const float2 *velocity, int2 size, float2 p, float dt) {
    return p + dt * flow(velocity, size, p + dt / 2 * flow(velocity, size, p));
}

// A patch that drags the fluid to its own velocity, and dyes it.
typedef struct {
    float2 at, velocity;
    float4 dye;
} Brush;

// The jets sway, and the last brush is the mouse: the left button stirs and dyes, and any other only stirs.
kernel void aim(global Brush *brushes, int2 size, int detail, float time, float dt, ulong seed, float jet_speed, float3 mouse, float3 mouse_move, int buttons) {
    const float4 dyes[JETS] = {(float4)(0.04f, 0.5f, 1.3f, 1), (float4)(1.6f, 0.5f, 0.04f, 1), (float4)(1.1f, 0.05f, 0.5f, 1)};
    for (int k = 0; k < JETS; k++) {
        float tilt = 0.3f * (1 - k) + 1.8f * noise_value(seed, (float3)(0.7f * time, k, 0.5f));
        float2 at = (float2)((0.2f + 0.3f * k) * size.x / size.y, jet_speed > 0 ? 0.07f : -9);
        brushes[k] = (Brush){at, jet_speed * (float2)(sin(tilt), cos(tilt)), dyes[k]};
    }
    float cells = size.y * detail;
    float3 rainbow = 0.7f + 0.68f * cospi(0.4f * time + (float3)(0, 2, 4) / 3);
    brushes[JETS] = (Brush){buttons ? mouse.xy / cells : -9, mouse_move.xy / cells / dt, buttons & 1 ? (float4)(rainbow, 0.3f) : -1};
}

// From 1 in the middle of a brush to 0 at its edge.
float hold(Brush brush, float2 p, float radius) {
    float2 d = (p - brush.at) / radius;
    float left = 1 - d.x * d.x - d.y * d.y;
    return left > 0 ? left * left : 0;
}

// The vorticity at the bottom left corner of each cell, per second.
kernel void spin(global const float2 *velocity, global float *vorticity, int2 size) {
    int2 c = CELL;
    size_t i = INDEX;
    vorticity[i] = c.x && c.y ? size.y * (velocity[i].y - velocity[i - 1].y - velocity[i].x + velocity[i - size.x].x) : 0;
}

// Pushes round the nearest eddy, to give back what the grid smooths away (after Fedkiw, Stam and Jensen).
float2 confinement(global const float *vorticity, int2 size, int2 c) {
#define CORNER(dx, dy) vorticity[boundary_index_2d(c + (int2)(dx, dy), size, BOUNDARY_CLAMP)]
    float4 w = (float4)(CORNER(0, 0), CORNER(1, 0), CORNER(0, 1), CORNER(1, 1)), a = fabs(w);
    float2 towards = (float2)(a.y + a.w - a.x - a.z, a.z + a.w - a.x - a.y);
    float mean = (w.x + w.y + w.z + w.w) / 4;
    return (float2)(towards.y, -towards.x) * mean / (size.y * sqrt(towards.x * towards.x + towards.y * towards.y + 1));
}

kernel void advect(global const float2 *velocity, global float2 *moved, global const float *vorticity, global const float4 *dye, global const Brush *brushes,
                   int2 size, int detail, float dt, float buoyancy, float swirl, float drag, float nozzle) {
    int2 c = CELL;
    float2 left = (float2)(c.x, c.y + 0.5f) / size.y, bottom = (float2)(c.x + 0.5f, c.y) / size.y;
    float2 v = (float2)(interpolate_2d_float2(velocity, size, for_x(carry(velocity, size, left, -dt), size), BOUNDARY_WRAP).x,
                        interpolate_2d_float2(velocity, size, for_y(carry(velocity, size, bottom, -dt), size), BOUNDARY_WRAP).y);
    float2 push = confinement(vorticity, size, c);
    push += (float2)(confinement(vorticity, size, c - (int2)(1, 0)).x, confinement(vorticity, size, c - (int2)(0, 1)).y);
    float heat = interpolate_2d_float4(dye, size * detail, bottom * size.y * detail, BOUNDARY_CLAMP).w;
    v = (v + dt * (swirl * push / 2 + (float2)(0, buoyancy * heat))) / (1 + dt * drag);
    for (int k = 0; k <= JETS; k++) {
        float radius = k < JETS ? nozzle : 2 * nozzle;
        v = mix(v, brushes[k].velocity, (float2)(hold(brushes[k], left, radius), hold(brushes[k], bottom, radius)));
    }
    moved[INDEX] = (float2)(c.x ? v.x : 0, c.y ? v.y : 0);
}

// Cubic interpolation keeps wisps sharp. What it overshoots is cut off.
kernel void drift(global const float4 *dye, global float4 *next_dye, global const float2 *velocity, global const Brush *brushes,
                  int2 size, int detail, float dt, float fade, float nozzle) {
    float cells = size.y * detail;
    float2 p = (convert_float2(CELL) + 0.5f) / cells;
    float4 d = interpolate_cubic_2d_float4(dye, size * detail, carry(velocity, size, p, -dt) * cells, BOUNDARY_CLAMP);
    d /= 1 + dt * fade * (float4)(1, 1, 1, 2);
    for (int k = 0; k <= JETS; k++)
        if (brushes[k].dye.w >= 0) d += (brushes[k].dye - d) * hold(brushes[k], p, nozzle);
    next_dye[INDEX] = select(d, (float4)0, d < 1e-6f);
}

// A tracer is x, y, 0 and the seconds that it has left. Then it starts again anywhere, so that they stay evenly spread.
float4 speck(ulong seed, uint step, int2 size) {
    float4 u = random_uniform(seed, get_global_id(0), step, 0);
    return (float4)(u.x * size.x / size.y, u.y, 0, 20 * u.z);
}

kernel void scatter(global float4 *tracers, int2 size, ulong seed) { tracers[get_global_id(0)] = speck(seed, 0, size); }

kernel void trace(global float4 *tracers, global const float2 *velocity, int2 size, float dt, ulong seed, uint step) {
    float4 t = tracers[get_global_id(0)];
    float2 p = clamp(carry(velocity, size, t.xy, dt), (float2)0, (float2)((float)size.x / size.y, 1));
    tracers[get_global_id(0)] = t.w > dt ? (float4)(p, 0, t.w - dt) : speck(seed, step + 1, size);
}

// Lit from the upper left as if thick dye stood higher, and compressed so that no colour clips.
kernel void paint(global const float4 *dye, global uchar4 *picture, int2 size, int detail) {
    float4 toward = dye[boundary_index_2d(CELL + (int2)(-1, 1), size * detail, BOUNDARY_CLAMP)], own = dye[INDEX];
    float rise = (own.x + own.y + own.z - toward.x - toward.y - toward.z) * size.y * detail / 40;
    float3 light = 1.6f * own.xyz * (1 + 0.7f * rise / (1 + fabs(rise)));
    light = light * (0.25f + light) / (1 + light * (0.25f + light)) + (float3)(0.0002f, 0.0003f, 0.001f);
    picture[INDEX] = convert_uchar4_sat(255.9f * (float4)(sqrt(light), 1));
}
