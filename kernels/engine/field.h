// A field of DIMS dimensions: `cells` of them, between the corners `low` and `high`, which are in the
// view's units. A value belongs to the middle of its cell. Every read is clamped to the grid.

#pragma once
#include "units.h"

#define FIELD_PARAMS int3 cells, float3 low, float3 high
#define FIELD_ARGS cells, low, high

// Cells per unit of the view. A 2D field has no extent in z.
float3 cell_density(FIELD_PARAMS) {
    float3 density = convert_float3(cells) / (high - low);
    return (float3)(density.xy, DIMS == 3 ? density.z : 0);
}

float3 to_cells(float3 point, FIELD_PARAMS) { return (point - low) * cell_density(FIELD_ARGS); }

// Declares v000 to v111 of the type T, as read(X, cell) gives them at the corners of the box from a to b.
#define CORNERS(T, read, X, a, b)                                                     \
    T v000 = read(X, ((int3)(a.x, a.y, a.z))), v100 = read(X, ((int3)(b.x, a.y, a.z))); \
    T v010 = read(X, ((int3)(a.x, b.y, a.z))), v110 = read(X, ((int3)(b.x, b.y, a.z))); \
    T v001 = read(X, ((int3)(a.x, a.y, b.z))), v101 = read(X, ((int3)(b.x, a.y, b.z))); \
    T v011 = read(X, ((int3)(a.x, b.y, b.z))), v111 = read(X, ((int3)(b.x, b.y, b.z)))

// Declares the corners round p, which is in cells, and p's place f among them.
#define CORNERS_ROUND(T, read, X, p)                                     \
    p = fmin(fmax(p - 0.5f, 0.0f), convert_float3(cells - 1));           \
    int3 a = min(convert_int3(p), cells - 1), b = min(a + 1, cells - 1); \
    float3 f = p - convert_float3(a);                                    \
    CORNERS(T, read, X, a, b)

// Interpolates the corners, after it has passed each to a macro. A 2D field never reads the last four.
#define BILINEAR(each, z) mix(mix(each(v00##z), each(v10##z), f.x), mix(each(v01##z), each(v11##z), f.x), f.y)
#define TRILINEAR(each) (DIMS == 2 ? BILINEAR(each, 0) : mix(BILINEAR(each, 0), BILINEAR(each, 1), f.z))
#define AS_IT_IS(v) v

// The body of a function that interpolates the samples of the argument X. An infinity among them may
// give NaN, so only then are they bounded, which keeps that work out of every other step of a ray.
#define INTERPOLATE_SAMPLES(X, p)            \
    CORNERS_ROUND(float, SAMPLE_CELL, X, p); \
    float sample = TRILINEAR(AS_IT_IS);      \
    if (isnan(sample)) sample = TRILINEAR(BOUNDED); \
    return sample

#ifdef SOURCE_PARAMS
float scalar_at(SOURCE_PARAMS, int3 cells, float3 p) { INTERPOLATE_SAMPLES(SOURCE, p); }
#endif
