// Points by the million. shaders/points.glsl covers the same pixels by the same rules.
// Everything is summed or compared in integers, so the order of threads cannot change a pixel.

#include "color.h"
#include "tally.h"
#include "tandem/camera.h"

#define POINT_PARAMS global const POSITION *position, ulong count, float16 camera, int2 window, float size

typedef struct {
    float2 at; // in pixels
    float depth, diameter;
    int2 low, high; // the pixels that it may cover
} Sprite;

// False for a point that is past the end, out of view, or no number.
bool place(Sprite *s, ulong i, POINT_PARAMS) {
    if (i >= count) return false;
    float4 clip = camera_clip(camera, LOAD_POSITION(position, i, 0).xyz);
    if (!(fabs(clip.x) < clip.w && fabs(clip.y) < clip.w && fabs(clip.z) < clip.w && clip.w < INFINITY && size > 0)) return false;
    float3 unit = clip.xyz / clip.w * 0.5f + 0.5f;
    s->at = unit.xy * convert_float2(window);
    s->depth = unit.z;
    s->diameter = fmin(size, 250.0f);
    int reach = s->diameter <= 1 ? 0 : (int)ceil(s->diameter / 2);
    s->low = max(convert_int2(s->at) - reach, 0);
    s->high = min(convert_int2(s->at) + reach, window - 1);
    return true;
}

float coverage(const Sprite *s, int x, int y) {
    float2 d = (float2)(x, y) + 0.5f - s->at;
    float radius = s->diameter / 2, squared = d.x * d.x + d.y * d.y;
#if defined(OPAQUE)
    return squared <= radius * radius || (x == (int)s->at.x && y == (int)s->at.y);
#else
    if (s->diameter <= 1) return s->diameter * s->diameter;
#if defined(SOFT)
    float falloff = fmax(0.0f, 1 - squared / ((radius + 0.5f) * (radius + 0.5f)));
    return falloff * falloff * falloff;
#else
    return clamp(radius + 0.5f - sqrt(squared), 0.0f, 1.0f);
#endif
#endif
}

#define EACH_PIXEL                                                                    \
    Sprite s;                                                                         \
    if (!place(&s, get_global_id(0), position, count, camera, window, size)) return; \
    for (int y = s.low.y; y <= s.high.y; y++)                                         \
        for (int x = s.low.x; x <= s.high.x; x++)

#ifndef OPAQUE

kernel void splat(POINT_PARAMS, COLOR_PARAMS, float opacity, global uint2 *sums, global uint4 *carries) {
    if (get_global_id(0) >= count) return;
    float4 color = color_of(get_global_id(0), COLOR_ARGS);
    EACH_PIXEL {
        float alpha = color.w * coverage(&s, x, y);
#ifdef ADD // opacity waits for the sum, where it costs no precision
        tally_add(sums, carries, y * window.x + x, (float4)(color.xyz * alpha, 0));
#else // optical depths add, whatever their order
        float thickness = -log(1 - clamp(alpha * opacity, 0.0f, 0.9996f));
        tally_add(sums, carries, y * window.x + x, (float4)(fmin(color.xyz, 1.0f), 1) * thickness);
#endif
    }
}

kernel void resolve(global uint2 *sums, global uint4 *carries, int2 window, float opacity, write_only image2d_t picture) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (p.x >= window.x || p.y >= window.y) return;
    float4 sum = tally_take(sums, carries, p.y * window.x + p.x);
#ifdef ADD
    sum = clamp(sum * opacity, 0.0f, 60000.0f);
#else
    if (sum.w > 0) sum *= (1 - exp(-sum.w)) / sum.w;
#endif
    write_imagef(picture, p, sum);
}

#else

// A pixel's two words hold the greatest nearness, and then the last point that has it, from 1.
uint nearness(const Sprite *s) { return ~as_uint(s->depth); }

kernel void nearest(POINT_PARAMS, global uint2 *sums) {
    EACH_PIXEL {
        volatile global uint *words = (volatile global uint *)(sums + y * window.x + x);
        if (coverage(&s, x, y) > 0) atomic_max(words, nearness(&s));
    }
}

kernel void claim(POINT_PARAMS, global uint2 *sums) {
    EACH_PIXEL {
        volatile global uint *words = (volatile global uint *)(sums + y * window.x + x);
        if (words[0] == nearness(&s) && coverage(&s, x, y) > 0) atomic_max(words + 1, (uint)get_global_id(0) + 1);
    }
}

kernel void resolve(global uint2 *sums, int2 window, COLOR_PARAMS, write_only image2d_t picture, write_only image2d_t depths) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (p.x >= window.x || p.y >= window.y) return;
    uint2 won = sums[p.y * window.x + p.x];
    sums[p.y * window.x + p.x] = 0;
    write_imagef(picture, p, won.y ? (float4)(color_of(won.y - 1, COLOR_ARGS).xyz, 1) : (float4)0);
    write_imagef(depths, p, (float4)(won.y ? as_float(~won.x) : 1.0f));
}

#endif
