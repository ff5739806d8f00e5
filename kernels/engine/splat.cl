// Points by the million. shaders/points.glsl covers the same pixels by the same rules.
// Everything is summed or compared in integers, so the order of threads cannot change a pixel.

#include "color.h"
#include "contest.h"
#include "measure.h"
#include "tally.h"
#include "view.h"

#define POINT_PARAMS POSITION_TYPE position, float8 world, ulong count, float16 camera, int2 window, SIZE_PARAMS, float pixel_scale

// Places and sizes, in pixels, stay within a few times this, so that an int holds them.
#define FAR 1e8f

typedef struct {
    float2 at; // in pixels
    float depth, diameter, gain;
    int2 low, high; // the pixels that it may cover
} Sprite;

// False for a point that is past the end, out of view, or no number. It is static so that a CPU inlines it.
static bool place(Sprite *s, ulong i, POINT_PARAMS) {
    if (i >= count) return false;
    float4 clip = camera_clip(camera, PLACE(POSITION, i));
    float3 unit = clip.xyz / clip.w * 0.5f + 0.5f;
    float diameter = size_of(i, SIZE_ARGS);
    s->at = unit.xy * convert_float2(window);
    if (!(in_front(clip, camera) && fabs(s->at.x) < FAR && fabs(s->at.y) < FAR && diameter > 0 && diameter < INFINITY)) return false;
    s->depth = unit.z > 1 ? 1 : unit.z > 0 ? unit.z : 0;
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

#define POINT_ARGS position, world, count, camera, window, SIZE_ARGS, pixel_scale

// Where a pixel's sum is. A GPU's atomics queue for neighbouring memory, so where points crowd, each run of
// 1,024 pixels is stored as the transpose of 8 rows of 128. Fewer points than pixels would not repay that.
uint sum_place(uint pixel, uint pixels, ulong count) {
#ifndef OPAQUE
    if (count > pixels && (pixel | 1023) < pixels) return pixel / 1024 * 1024 + pixel % 128 * 8 + pixel % 1024 / 128;
#endif
    return pixel;
}

// A CPU's atomic waits for its cache line and lets nothing pass, so a later point's is asked for in good time.
void look_ahead(global const uint2 *sums, ulong i, POINT_PARAMS) {
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__)) // OpenCL's own prefetch does nothing on PoCL
    if (i + 16 >= count) return;
    float4 clip = camera_clip(camera, PLACE(POSITION, i + 16));
    float2 at = (clip.xy / clip.w * 0.5f + 0.5f) * convert_float2(window);
    if (!(at.x > 0 && at.y > 0 && at.x < window.x && at.y < window.y)) return;
    __builtin_prefetch((void *)(size_t)(sums + sum_place((int)at.y * window.x + (int)at.x, window.x * window.y, count)), 1);
#endif
}

#define SPRITE                                      \
    Sprite s;                                       \
    look_ahead(sums, get_global_id(0), POINT_ARGS); \
    if (!place(&s, get_global_id(0), POINT_ARGS)) return

// The work-items along the range's second axis share a point's rows.
#define EACH_PIXEL                                                                             \
    for (int y = s.low.y + (int)get_global_id(1); y <= s.high.y; y += (int)get_global_size(1)) \
        for (int x = s.low.x; x <= s.high.x; x++)

#ifndef OPAQUE

// The two arguments that tally.h takes for a pixel.
#define TALLY(column, row) sums + sum_place(row * window.x + column, window.x * window.y, count), carries + row * window.x + column

// A point with alpha 1 has this optical depth, and a pixel that has as much lets nothing through.
#define THICKEST 7.824f

// `gain` takes the layer's light, and its optical depth, to the whole numbers of tally.h. A fraction of
// one is rounded up or down by the point's number, so that it is right on average.
kernel void splat(POINT_PARAMS, COLOR_PARAMS, float opacity, float4 gain, global uint2 *sums, global uint4 *carries BEHIND_PARAM) {
    SPRITE;
    float4 color = color_of(get_global_id(0), COLOR_ARGS), light = (float4)(color.xyz, 1) * gain;
    float dither = (int)((uint)get_global_id(0) * 2654435769u + 0x80000000u >> 8) * 0x1p-24f;
    EACH_PIXEL {
        if (s.depth > OPAQUE_DEPTH((int2)(x, y))) continue;
        float alpha = color.w * coverage(&s, x, y);
#ifdef ADD // opacity waits for the sum, where it costs no precision
        tally_add(TALLY(x, y), (float4)(light.xyz * alpha, 0), dither);
#else // optical depths add, whatever their order
        alpha = clamp(alpha * opacity, 0.0f, 0.9996f);
        float thickness = alpha < 1e-3f ? alpha : -log(1 - alpha); // 1 - alpha would round a faint point away
        tally_add(TALLY(x, y), light * thickness, dither);
#endif
    }
}

kernel void resolve(global uint2 *sums, global uint4 *carries, ulong count, int2 window, float opacity, float4 gain, write_only image2d_t picture) {
    PIXEL;
    float4 sum = tally_take(TALLY(p.x, p.y)) * (1 / gain);
#ifdef ADD
    sum = (float4)(sum.xyz * opacity, 0);
#else
    if (sum.w > 1e-3f) sum *= (sum.w < THICKEST - 0.01f ? 1 - exp(-sum.w) : 1) / sum.w;
#endif
    write_imagef(picture, p, clamp(sum, 0.0f, BRIGHTEST));
}

#else

kernel void cover(POINT_PARAMS, global uint2 *sums, int claiming) {
    SPRITE;
    EACH_PIXEL {
        if (coverage(&s, x, y) > 0) contest(sums + y * window.x + x, s.depth, get_global_id(0), claiming);
    }
}

kernel void resolve(global uint2 *sums, int2 window, COLOR_PARAMS, write_only image2d_t picture, write_only image2d_t depths) {
    PIXEL;
    uint2 won = sums[p.y * window.x + p.x];
    sums[p.y * window.x + p.x] = 0;
    write_imagef(picture, p, won.y ? (float4)(color_of(won.y - 1, COLOR_ARGS).xyz, 1) : (float4)0);
    write_imagef(depths, p, (float4)fmin(winning_distance(won), 1.0f));
}

#endif
