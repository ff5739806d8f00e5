// A layer's `color`, as straight linear RGBA. shaders/color.glsl does the same for shaders.
// A kernel takes COLOR_PARAMS, and calls color_of(i, COLOR_ARGS).

#pragma once
#include "common.h"

float4 to_linear(float4 c) {
    float3 curve = native_powr((fmax(c.xyz, 0.0f) + 0.055f) / 1.055f, (float3)2.4f);
    return (float4)(select(c.xyz / 12.92f, curve, c.xyz > 0.04045f), c.w);
}

#if !defined(BY)
#define COLOR_PARAMS float4 constant_color
#define COLOR_ARGS constant_color
float4 color_of(ulong i, COLOR_PARAMS) { return constant_color; }

#elif !defined(MAP)
#define COLOR_PARAMS global const BY *by, float by_unit
#define COLOR_ARGS by, by_unit
float4 color_of(ulong i, COLOR_PARAMS) {
    float4 c = LOAD_BY(by, i, by_unit) / by_unit;
    return all(isfinite(c)) ? to_linear((float4)(fmax(c.xyz, 0.0f), clamp(c.w, 0.0f, 1.0f))) : (float4)0;
}

#else
#ifdef AUTO_RANGE
#define COLOR_PARAMS global const BY *by, global const float4 *color_map, float4 nan_color, global const float4 *summary
#define COLOR_ARGS by, color_map, nan_color, summary
#define RANGE summary[0].zw
#else
#define COLOR_PARAMS global const BY *by, global const float4 *color_map, float4 nan_color, float2 range
#define COLOR_ARGS by, color_map, nan_color, range
#define RANGE range
#endif

float4 shade(float value, COLOR_PARAMS) {
    if (isnan(value)) return to_linear(nan_color);
    float3 v = (float3)(RANGE, value);
    if (LOG) v = log(fmax(v, 1e-37f));
    float at = (v.x == v.y ? 0.5f : clamp((v.z - v.x) / (v.y - v.x), 0.0f, 1.0f)) * 255;
    int i = clamp((int)at, 0, 254);
    return mix(color_map[i], color_map[i + 1], at - i);
}

float4 color_of(ulong i, COLOR_PARAMS) {
    float4 v = LOAD_BY(by, i, 0);
    float value = COMPONENT < 0 ? sqrt(dot(v.xyz, v.xyz)) : COMPONENT == 0 ? v.x : COMPONENT == 1 ? v.y : COMPONENT == 2 ? v.z : v.w;
    return shade(value, COLOR_ARGS);
}
#endif
