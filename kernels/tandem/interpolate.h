// Reads a buffer between its cells. Points are in cells, and a value belongs to the middle of its
// cell, as in the layers: element 0 is at 0.5. `rule` is one of tandem/boundary.h.
//
//     float2 wind = interpolate_2d_float2(velocity, size, point, BOUNDARY_CLAMP);
//
// For buffers of float, float2 and float4, there are
//     interpolate_2d_TYPE, interpolate_3d_TYPE              linear: never beyond the cells' values
//     interpolate_cubic_2d_TYPE, interpolate_cubic_3d_TYPE  Catmull-Rom: sharper, and may overshoot
// No point, not even NaN, reads outside the buffer.
#pragma once

#include "tandem/boundary.h"

// The cell whose middle is at or before x, and in *part how far x is towards the next.
static inline int interpolate_split(float x, float *part) {
    float whole = floor(x - 0.5f);
    *part = x - 0.5f - whole;
    return (int)(whole > -1e9f ? whole < 1e9f ? whole : 1e9f : -1e9f);
}

// The weight of the cell k places on from that one.
static inline float interpolate_weight(int k, float part) { return k ? part : 1 - part; }

static inline float interpolate_cubic_weight(int k, float part) {
    float t = k < 1 ? part : 1 - part;
    return k == 0 || k == 1 ? 1 + t * t * (1.5f * t - 2.5f) : -0.5f * t * (1 - t) * (1 - t);
}

#define INTERPOLATE_DEFINE(name, T, WEIGH, FIRST, LAST)                                                     \
    static inline T name##_2d_##T(global const T *field, int2 size, float2 point, int rule) {               \
        float s, t;                                                                                         \
        int x = interpolate_split(point.x, &s), y = interpolate_split(point.y, &t);                         \
        T sum = 0;                                                                                          \
        _Pragma("unroll") for (int j = FIRST; j <= LAST; j++) {                                             \
            global const T *row = field + (size_t)boundary_cell(y + j, size.y, rule) * size.x;              \
            _Pragma("unroll") for (int i = FIRST; i <= LAST; i++)                                           \
                sum += WEIGH(i, s) * WEIGH(j, t) * row[boundary_cell(x + i, size.x, rule)];                 \
        }                                                                                                   \
        return sum;                                                                                         \
    }                                                                                                       \
    static inline T name##_3d_##T(global const T *field, int3 size, float3 point, int rule) {               \
        float t;                                                                                            \
        int z = interpolate_split(point.z, &t);                                                             \
        T sum = 0;                                                                                          \
        for (int k = FIRST; k <= LAST; k++) {                                                               \
            size_t plane = (size_t)boundary_cell(z + k, size.z, rule) * size.y * size.x;                    \
            sum += WEIGH(k, t) * name##_2d_##T(field + plane, size.xy, point.xy, rule);                     \
        }                                                                                                   \
        return sum;                                                                                         \
    }

INTERPOLATE_DEFINE(interpolate, float, interpolate_weight, 0, 1)
INTERPOLATE_DEFINE(interpolate, float2, interpolate_weight, 0, 1)
INTERPOLATE_DEFINE(interpolate, float4, interpolate_weight, 0, 1)
INTERPOLATE_DEFINE(interpolate_cubic, float, interpolate_cubic_weight, -1, 2)
INTERPOLATE_DEFINE(interpolate_cubic, float2, interpolate_cubic_weight, -1, 2)
INTERPOLATE_DEFINE(interpolate_cubic, float4, interpolate_cubic_weight, -1, 2)
