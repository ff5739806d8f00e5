// An antenna for maxwell.h, beside a ball of glass.

#include "maxwell.h"

// A cell that the ball's surface cuts gets its share of glass.
void build(float2 *material, float3 cell_centre, int n, float radius, float index) {
    float share = clamp(0.5f + radius * n - distance(cell_centre, n * (float3)(0.44f - radius, 0.5f, 0.5f)), 0.0f, 1.0f);
    *material = (float2)(mix(1, index * index, share), 0);
}

// A small ball of current, in the 7³ cells round the antenna. With a twist of 1 it turns in the plane of x and y.
void radiate(float4 *E, int3 cell, float3 cell_centre, int n, float3 antenna, float dt, float phase, float strength, float twist) {
    uint3 away = abs(cell - convert_int3_sat_rtn(n * antenna));
    if (away.x > 3 || away.y > 3 || away.z > 3 || any(cell == 0)) return;
    float3 d = cell_centre - n * antenna;
    float2 current = strength * (float2)(twist * cospi(2 * phase), sinpi(2 * phase));
    E->xy += dt * exp(-dot(d, d) / 2) * current;
}

// One pass does both, since each pass takes a sweep over memory where steps are not fused.
void drive(float4 *E, const float4 *H, float8 *memory_E, float2 material, bool in_rim, int3 cell, float3 cell_centre, int3 grid_size,
           float dt, float absorber, int n, float3 antenna, float phase, float strength, float twist) {
    electric(E, H, memory_E, material, in_rim, cell, grid_size, dt, absorber);
    radiate(E, cell, cell_centre, n, antenna, dt, phase, strength, twist);
}

// H.z times the distance, so that far waves show as well as near ones. It fades at the edge of a ball,
// and away from the plane of x and y, which opens the shells to the eye. The second number picks the colour,
// which is brighter in glass.
void carve(float2 *shape, float4 H, float2 material, float3 cell_centre, int n, float absorber) {
    float3 d = (cell_centre - n / 2.0f) / (n / 2.0f - absorber / 2);
    float r = sqrt(d.x * d.x + d.y * d.y + d.z * d.z), out = d.z / (0.08f + 0.22f * r), rim = r * r * r * r / 0.6f;
    float fade = native_exp(-out * out - rim * rim);
    *shape = (float2)(H.z * r * n / 2 * fade, r / material.x);
}
