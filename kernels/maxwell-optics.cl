// An optical bench for maxwell.h: glass, metal, a lamp, and the picture. The wave is in E.z.
// Places are in heights of the box, from its middle.

#include "maxwell.h"

enum { EMPTY, LENSES, SLITS, PRISM, FIBRE };

// Distances from a shape's edge, negative inside.
float disc(float2 p, float x, float y, float radius) { return length(p - (float2)(x, y)) - radius; }
float triangle(float2 p, float radius) { return fmax(0.866f * fabs(p.x) + 0.5f * p.y, -p.y) - radius; }

float glass(float2 p, int layout) {
    switch (layout) {
    case LENSES: return fmin(disc(p, -0.33f, 0, 0.23f), fmin(disc(p, 0.3f, 0.17f, 0.13f), disc(p, 0.52f, -0.15f, 0.17f)));
    case PRISM: return triangle(p - (float2)(-0.15f, -0.1f), 0.24f);
    case FIBRE: return fmin(fabs(p.y) - 0.012f, fmin(fabs(disc(p, -0.25f, 0.21f, 0.18f)), fabs(disc(p, 0.3f, -0.21f, 0.18f))) - 0.012f);
    default: return 1;
    }
}

// A cell that an edge cuts gets its share of glass.
void build(float2 *material, global const float2 *bench, float2 cell_centre, int2 size) {
    int layout = bench->x;
    float index = bench->y;
    float2 p = (cell_centre - convert_float2(size) / 2) / size.y;
    float share = clamp(0.5f - glass(p, layout) * size.y, 0.0f, 1.0f);
    bool metal = layout == SLITS && fabs(p.x + 0.5f) < 0.008f && fabs(fabs(p.y) - 0.075f) > 0.02f;
    *material = (float2)(mix(1, index * index, share), metal ? 1e4f : 0);
}

// A column of current near the left edge, strongest in the middle. It starts gently, and tilts its beam by a delay along y.
void shine(float4 *E, int2 cell, int2 size, float absorber, float dt, float phase, float strength, float wavelength, float beam, float angle) {
    if (cell.x != (int)(absorber + 2) || cell.y == 0) return;
    float up = cell.y + 0.5f - size.y / 2.0f, across = up / (beam * size.y);
    E->z += 2 * dt * strength * exp(-across * across) * sinpi(2 * (phase - up * sinpi(angle / 180) / wavelength));
}

// One pass does both, since each pass takes a sweep over memory where steps are not fused.
void drive(float4 *E, const float4 *H, float8 *memory_E, float2 material, bool in_rim, int3 cell, int3 grid_size,
           float dt, float absorber, float phase, float strength, float wavelength, float beam, float angle) {
    electric(E, H, memory_E, material, in_rim, cell, grid_size, dt, absorber);
    shine(E, cell.xy, grid_size.xy, absorber, dt, phase, strength, wavelength, beam, angle);
}

// The left button is a lamp, the right one paints glass, and the middle one wipes.
void touch(float4 *E, float2 *material, float2 cell_centre, int2 size, float dt, float phase, float wavelength, float index, float2 mouse, int buttons) {
    float2 d = cell_centre - mouse;
    float squared = d.x * d.x + d.y * d.y, spot = wavelength / 6;
    if (buttons & 1 && squared < 9 * spot * spot) E->z += 5 * dt / spot * exp(-squared / (spot * spot)) * sinpi(2 * phase);
    if (buttons & 6 && squared < (float)size.y * size.y / 900) *material = (float2)(buttons & 2 ? index * index : 1, 0);
}

// Crests are amber and troughs blue. Glass has a bright rim.
void paint(uchar4 *picture, float4 E, const float2 *material, float brightness) {
    float2 m = *material;
    float rim = fabs(at(material, 1, 0).x - m.x) + fabs(at(material, 0, 1).x - m.x), e = brightness * E.z;
    float3 light = (m.y > 1 ? 1.0f : 0.004f * (m.x - 1) + 0.15f * rim) * (float3)(0.6f, 0.8f, 1) + (float3)(0.0002f, 0.0003f, 0.001f);
    light += e * e * (e > 0 ? (float3)(1, 0.3f, 0.04f) : (float3)(0.03f, 0.25f, 1));
    *picture = convert_uchar4_sat(255.9f * (float4)(sqrt(light / (1 + light)), 1));
}
