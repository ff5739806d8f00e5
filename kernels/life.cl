// Life, and every other rule that counts a cell's eight neighbours, on a grid that wraps.

#include "tandem/boundary.h"
#include "tandem/random.h"

// A disc of random cells. Every rule keeps the symmetry that it starts with.
kernel void sow(global uchar *cells, int n, ulong seed, float density, int symmetric) {
    int x = get_global_id(0), y = get_global_id(1);
    uint a = abs(2 * x + 1 - n), b = abs(2 * y + 1 - n);
    ulong draw = symmetric ? (ulong)max(a, b) * n + min(a, b) : (ulong)y * n + x;
    bool inside = 2 * ((ulong)a * a + (ulong)b * b) < (ulong)n * n;
    cells[(size_t)y * n + x] = inside && random_uniform(seed, draw, 0, 0).x < density;
}

// Whatever is not zero in a loaded file is alive.
kernel void tidy(global uchar *cells) { cells[get_global_id(0)] = cells[get_global_id(0)] != 0; }

// 23 becomes bits 2 and 3.
uint digits_as_bits(uint digits) {
    uint bits = 1 << digits % 10;
    while (digits /= 10) bits |= 1 << digits % 10;
    return bits;
}

kernel void read_rule(global uint *rule, uint birth, uint survival) {
    rule[0] = digits_as_bits(birth);
    rule[1] = digits_as_bits(survival);
}

kernel void live(global const uchar *cells, global uchar *next, global float *heat, global const uint *rule, int n, float3 mouse, int buttons) {
    int x = get_global_id(0), y = get_global_id(1);
    size_t i = (size_t)y * n + x;
    int was = cells[i], neighbours = -was;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) neighbours += cells[boundary_index_2d((int2)(x + dx, y + dy), n, BOUNDARY_WRAP)];
    int is = rule[was] >> neighbours & 1;

    // The left button draws, and any other wipes.
    float2 d = (float2)(x, y) + 0.5f - mouse.xy;
    if (buttons && d.x * d.x + d.y * d.y < (buttons & 1 ? 3 : 100)) is = buttons & 1;
    next[i] = is;
    heat[i] = is != was ? 0.9f * heat[i] + 0.1f : fmax(0.98f * heat[i] - 1e-4f, 0.0f);
}

// Busy cells burn, settled ones are blue, and the dead leave embers.
kernel void paint(global const uchar *cells, global const float *heat, global uchar4 *picture) {
    size_t i = get_global_id(0);
    float h = heat[i];
    float3 ember = (float3)(0.03f, 0.03f, 0.07f) + (float3)(1.1f * h, 0.4f * h * h, 0.6f * sqrt(h) - 0.5f * h);
    float3 alive = mix((float3)(0.3f, 0.8f, 1), (float3)(1, 0.92f, 0.65f), fmin(6 * h, 1.0f));
    picture[i] = convert_uchar4_sat(255 * (float4)(cells[i] ? alive : ember, 1));
}
