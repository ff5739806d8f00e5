// A layer's `color`. shaders/color.glsl does the same for shaders. A kernel takes COLOR_PARAMS,
// and gets straight linear RGBA from color_of(index, COLOR_ARGS) or, in a field, from color_at.
// An element is what is interpolated before it is shaded: RGBA, or the sample for a colour map.

#pragma once
#include "units.h"

float4 to_linear(float4 c) {
    float3 curve = native_exp(2.4f * native_log((fmax(c.xyz, 0.0f) + 0.055f) / 1.055f)); // on a CPU, powr is far slower
    return (float4)(select(c.xyz / 12.92f, curve, c.xyz > 0.04045f), c.w);
}

#if !defined(BY_TYPE)
#define COLOR_PARAMS float4 constant_color
#define COLOR_ARGS constant_color
#define ELEMENT(i) (float4)0
#define ELEMENT_CELL(X, c) (float4)0
float4 shade(float4 unused, COLOR_PARAMS) { return constant_color; }

#elif !defined(MAP)
#define COLOR_PARAMS BY_TYPE by, float by_unit
#define COLOR_ARGS by, by_unit
#define ELEMENT(i) BY_LOAD(i, by_unit)
#define ELEMENT_CELL(X, c) BY_CELL(c, by_unit)
float4 shade(float4 c, COLOR_PARAMS) {
    c /= by_unit;
    if (NO_ALPHA) c.w = 1;
    return all(isfinite(c)) ? to_linear((float4)(fmax(c.xyz, 0.0f), clamp(c.w, 0.0f, 1.0f))) : (float4)0;
}

#else
#define COLOR_PARAMS BY_PARAMS, global const float4 *color_map, float4 nan_color
#define COLOR_ARGS BY_ARGS, color_map, nan_color
#define ELEMENT(i) (float4)SAMPLE(BY, i)
#define ELEMENT_CELL(X, c) (float4)SAMPLE_CELL(BY, c)

// False for NaN, and for what has no logarithm if the map takes one.
bool on_map(float sample, COLOR_PARAMS) { return LOG ? sample > -BY_UNITS.offset : !isnan(sample); }

// From 0 to 1 through the range.
float map_position(float sample, COLOR_PARAMS) {
    Units u = BY_UNITS;
    float share = LOG && u.root > 0 ? 0.5f + log2(sample / u.pivot) * u.slope : share_of(sample, u);
    return fmin(fmax(share, 0.0f), 1.0f);
}

float4 shade(float4 element, COLOR_PARAMS) {
    if (!on_map(element.x, COLOR_ARGS)) return to_linear(nan_color);
    float at = 255 * map_position(element.x, COLOR_ARGS);
    int i = min((int)at, 254);
    return mix(color_map[i], color_map[i + 1], at - i);
}
#endif

#ifdef DIMS
#include "field.h"
#ifdef MAP
float4 element_at(float3 p, int3 cells, COLOR_PARAMS) { INTERPOLATE_SAMPLES(BY, p); }
#else
float4 element_at(float3 p, int3 cells, COLOR_PARAMS) {
    CORNERS_ROUND(float4, ELEMENT_CELL, BY, p);
    return TRILINEAR(AS_IT_IS);
}
#endif
float4 color_at(float3 p, int3 cells, COLOR_PARAMS) { return shade(element_at(p, cells, COLOR_ARGS), COLOR_ARGS); }
float4 color_in(int3 cell, int3 cells, COLOR_PARAMS) { return shade(ELEMENT_CELL(BY, cell), COLOR_ARGS); }
#else
float4 color_of(ulong i, COLOR_PARAMS) { return shade(ELEMENT(i), COLOR_ARGS); }
#endif
