// Which pixels a point covers, and where their sums are. shaders/points.glsl covers the same pixels by the same rules.

#pragma once
#include "clip.h"
#include "measure.h"

#define POINT_PARAMS POSITION_TYPE position, float8 world, ulong count, float16 camera, int2 window, SIZE_PARAMS, float pixel_scale, float16 clip

// Places and sizes, in pixels, stay within a few times this, so that an int holds them.
#define FAR 1e8f

typedef struct {
    float2 at; // in pixels
    float depth, diameter, gain;
    int2 low, high; // the pixels that it may cover
} Sprite;

// From clip coordinates to the picture and the range of depths, all from 0 to 1.
float3 to_unit(float4 clip) { return clip.xyz / clip.w * 0.5f + 0.5f; }

// What is outside the range of depths gets its end.
float depth_of(float3 unit) { return unit.z > 1 ? 1 : unit.z > 0 ? unit.z : 0; }

// False for a point that is past the end, out of view, or no number. It is static so that a CPU inlines it.
static bool place(Sprite *s, ulong i, POINT_PARAMS) {
    if (i >= count || is_clipped(PLACE(POSITION, i), clip)) return false;
    float4 seen = camera_clip(camera, PLACE(POSITION, i));
    float3 unit = to_unit(seen);
    float diameter = size_of(i, SIZE_ARGS);
    s->at = unit.xy * convert_float2(window);
    if (!(in_front(seen, camera) && fabs(s->at.x) < FAR && fabs(s->at.y) < FAR && diameter > 0 && diameter < INFINITY)) return false;
    s->depth = depth_of(unit);
    s->diameter = diameter < 4 * FAR ? diameter : 4 * FAR;
    // A square pixel of the scene stays as bright where it is drawn as a disc of several.
    s->gain = diameter <= pixel_scale ? 4 / M_PI_F : 1;
#ifdef SOFT
    int reach = (int)ceil(s->diameter / 2);
#else
    int reach = s->diameter <= 1 ? 0 : (int)ceil(s->diameter / 2);
#endif
    int2 middle = convert_int2(floor(s->at));
    s->low = max(middle - reach, 0);
    s->high = min(middle + reach, window - 1);
    return true;
}

float coverage(const Sprite *s, int x, int y) {
    float2 d = (float2)(x, y) + 0.5f - s->at;
    float radius = s->diameter / 2, squared = d.x * d.x + d.y * d.y;
#if defined(OPAQUE)
    return squared <= radius * radius || (x == floor(s->at.x) && y == floor(s->at.y));
#elif defined(SOFT)
    float reach = fmax(radius, 1.2f), falloff = fmax(0.0f, 1 - squared / (reach * reach)) * radius / reach;
    return falloff * falloff;
#else
    return s->diameter <= 1 ? s->diameter * s->diameter : s->gain * clamp(radius + 0.5f - sqrt(squared), 0.0f, 1.0f);
#endif
}

#define POINT_ARGS position, world, count, camera, window, SIZE_ARGS, pixel_scale, clip

// Where a pixel's sum is. A GPU's atomics queue for neighbouring memory, so where points crowd, each run of
// 1,024 pixels is stored as the transpose of 8 rows of 128. Fewer points than pixels would not repay that.
uint sum_place(uint pixel, uint pixels, ulong count) {
#ifndef OPAQUE
    if (count > pixels && (pixel | 1023) < pixels) return pixel / 1024 * 1024 + pixel % 128 * 8 + pixel % 1024 / 128;
#endif
    return pixel;
}

// The pixel whose sum is at a place, for more points than pixels.
uint summed_pixel(uint place, uint pixels) { return (place | 1023) < pixels ? place / 1024 * 1024 + place % 8 * 128 + place % 1024 / 8 : place; }

// A fraction of a whole number of tally.h is rounded up or down by the point's number, so that it is right on average.
float dither_of(ulong i) { return (int)((uint)i * 2654435769u + 0x80000000u >> 8) * 0x1p-24f; }
