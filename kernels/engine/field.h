// A field of DIMS dimensions: `cells` of them, between the corners `low` and `high`. A value
// belongs to the middle of its cell. Every read is clamped to the grid.

#pragma once
#include "common.h"

#define FIELD_PARAMS int3 cells, float3 low, float3 high
#define FIELD_ARGS cells, low, high

#define CELL_INDEX(c) ((ulong)((c).z * cells.y + (c).y) * (uint)cells.x + (uint)(c).x)

// Cells per unit of the world. A 2D field has no extent in z.
float3 cell_density(FIELD_PARAMS) {
    float3 density = convert_float3(cells) / (high - low);
    return (float3)(density.xy, DIMS == 3 ? density.z : 0);
}

float3 to_cells(float3 point, FIELD_PARAMS) { return (point - low) * cell_density(FIELD_ARGS); }

// Defines name(x, cells, p, absent), which interpolates the argument x at p, given in cells.
#define INTERPOLATION(name, X, arg)                                                              \
    float4 name##_layer(X##_TYPE arg, int3 cells, int3 a, int3 b, float3 f, int k, float absent) { \
        int3 c00 = (int3)(a.x, a.y, k), c10 = (int3)(b.x, a.y, k);                               \
        int3 c01 = (int3)(a.x, b.y, k), c11 = (int3)(b.x, b.y, k);                               \
        return mix(mix(X##_CELL(c00, absent), X##_CELL(c10, absent), f.x),                       \
                   mix(X##_CELL(c01, absent), X##_CELL(c11, absent), f.x), f.y);                 \
    }                                                                                            \
    float4 name(X##_TYPE arg, int3 cells, float3 p, float absent) {                              \
        p = fmin(fmax(p - 0.5f, 0.0f), convert_float3(cells - 1));                               \
        int3 a = min(convert_int3(p), cells - 1), b = min(a + 1, cells - 1);                     \
        float3 f = p - convert_float3(a);                                                        \
        float4 near = name##_layer(arg, cells, a, b, f, a.z, absent);                            \
        return DIMS == 2 ? near : mix(near, name##_layer(arg, cells, a, b, f, b.z, absent), f.z); \
    }

#ifdef SOURCE_TYPE
INTERPOLATION(source_at, SOURCE, source)
#endif

#ifdef SOURCE_COMPONENT
float scalar_at(SOURCE_TYPE source, int3 cells, float3 p) {
    float4 v = source_at(source, cells, p, 0);
    return PICK(v, SOURCE_COMPONENT);
}
#endif
