// What lies beyond the edge of a grid, and of a box of particles.
//
//     float left = u[boundary_index_2d((int2)(x - 1, y), size, BOUNDARY_WRAP)];
#pragma once

// The cells of a row "abc", and what each rule finds on either side of it.
#define BOUNDARY_WRAP 0   // abc|abc|abc
#define BOUNDARY_CLAMP 1  // aaa|abc|ccc
#define BOUNDARY_MIRROR 2 // cba|abc|cba

// The cell, from 0 to n - 1, that stands for any i.
static inline int boundary_cell(int i, int n, int rule) {
    if (rule == BOUNDARY_CLAMP) return i < 0 ? 0 : i < n ? i : n - 1;
    if (i >= 0 && i < n) return i; // most cells need no division
    uint from_edge = i < 0 ? ~i : i, rest = from_edge % n;
    bool backwards = rule == BOUNDARY_WRAP ? i < 0 : from_edge / n % 2;
    return backwards ? n - 1 - rest : rest;
}

// The index in a buffer of any cell.
static inline size_t boundary_index_2d(int2 cell, int2 size, int rule) {
    return (size_t)boundary_cell(cell.y, size.y, rule) * size.x + boundary_cell(cell.x, size.x, rule);
}

static inline size_t boundary_index_3d(int3 cell, int3 size, int rule) {
    return (size_t)boundary_cell(cell.z, size.z, rule) * size.y * size.x + boundary_index_2d(cell.xy, size.xy, rule);
}

// The same place in a periodic box: at least `low`, and less than `high`.
static inline float3 boundary_wrap(float3 point, float3 low, float3 high) {
    float3 moved = point - (high - low) * floor((point - low) / (high - low));
    moved = select(moved, low, moved < low || moved >= high); // by rounding, which happens only at a face
    return select(moved, point, point >= low && point < high);
}

// The shortest way to go as far as `offset` in a periodic box of that size.
static inline float3 boundary_shortest(float3 offset, float3 size) { return offset - size * rint(offset / size); }

// Reflects a particle that has left a box. It keeps the share `bounce` of its speed into the wall.
static inline void boundary_bounce(float3 *point, float3 *velocity, float3 low, float3 high, float bounce) {
    float3 beyond = *point - clamp(*point, low, high);
    *velocity = select(*velocity, -bounce * *velocity, sign(beyond) * *velocity > 0);
    *point = clamp(*point - (1 + bounce) * beyond, low, high);
}

// The same three, in a plane.
static inline float2 boundary_wrap_2d(float2 point, float2 low, float2 high) { return boundary_wrap(point.xyy, low.xyy, high.xyy).xy; }

static inline float2 boundary_shortest_2d(float2 offset, float2 size) { return boundary_shortest(offset.xyy, size.xyy).xy; }

static inline void boundary_bounce_2d(float2 *point, float2 *velocity, float2 low, float2 high, float bounce) {
    float3 p = (*point).xyy, v = (*velocity).xyy;
    boundary_bounce(&p, &v, low.xyy, high.xyy, bounce);
    *point = p.xy;
    *velocity = v.xy;
}
