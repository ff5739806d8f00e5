// A layer's `color`. shaders/color.glsl does the same for shaders. A kernel takes COLOR_PARAMS,
// and gets straight linear RGBA from color_of(index, COLOR_ARGS) or, in a field, from color_at.

#pragma once
#include "common.h"

float4 to_linear(float4 c) {
    float3 curve = native_exp(2.4f * native_log((fmax(c.xyz, 0.0f) + 0.055f) / 1.055f)); // on a CPU, powr is far slower
    return (float4)(select(c.xyz / 12.92f, curve, c.xyz > 0.04045f), c.w);
}

#if !defined(BY_TYPE)
#define COLOR_PARAMS float4 constant_color
#define COLOR_ARGS constant_color
float4 shade(float4 unused, COLOR_PARAMS) { return constant_color; }

#elif !defined(MAP)
#define COLOR_PARAMS BY_TYPE by, float by_unit
#define COLOR_ARGS by, by_unit
#define ABSENT by_unit
float4 shade(float4 c, COLOR_PARAMS) {
    c /= by_unit;
    if (NO_ALPHA) c.w = 1;
    return all(isfinite(c)) ? to_linear((float4)(fmax(c.xyz, 0.0f), clamp(c.w, 0.0f, 1.0f))) : (float4)0;
}

#else
#ifdef AUTO_RANGE
#define COLOR_PARAMS BY_TYPE by, global const float4 *color_map, float4 nan_color, global const float4 *range
#define RANGE range[0].zw
#else
#define COLOR_PARAMS BY_TYPE by, global const float4 *color_map, float4 nan_color, float2 range
#define RANGE range
#endif
#define COLOR_ARGS by, color_map, nan_color, range
#define ABSENT 0

// From 0 to 1 through the range.
float map_position(float4 element, COLOR_PARAMS) {
    float3 v = (float3)(RANGE, PICK(element, BY_COMPONENT));
    if (LOG) v = log(fmax(v, 1e-37f));
    return v.x == v.y ? 0.5f : fmin(fmax((v.z - v.x) / (v.y - v.x), 0.0f), 1.0f);
}

float4 shade(float4 element, COLOR_PARAMS) {
    if (isnan(PICK(element, BY_COMPONENT))) return to_linear(nan_color);
    float at = 255 * map_position(element, COLOR_ARGS);
    int i = min((int)at, 254);
    return mix(color_map[i], color_map[i + 1], at - i);
}
#endif

#if defined(DIMS)
#include "field.h"
#ifdef BY_TYPE
INTERPOLATION(by_at, BY, by)
float4 element_at(float3 p, int3 cells, COLOR_PARAMS) { return by_at(by, cells, p, ABSENT); }
#else
float4 element_at(float3 p, int3 cells, COLOR_PARAMS) { return 0; }
#endif
float4 color_at(float3 p, int3 cells, COLOR_PARAMS) { return shade(element_at(p, cells, COLOR_ARGS), COLOR_ARGS); }
#elif defined(BY_TYPE)
float4 color_of(ulong i, COLOR_PARAMS) { return shade(BY_LOAD(i, ABSENT), COLOR_ARGS); }
#else
float4 color_of(ulong i, COLOR_PARAMS) { return constant_color; }
#endif
