// Points by the million.
// Everything is summed or compared in integers, so the order of threads cannot change a pixel.

#include "color.h"
#include "contest.h"
#include "depth_profile.h"
#include "sprite.h"
#include "tally.h"

// A CPU's atomic waits for its cache line and lets nothing pass, so a later point's is asked for in good time.
void look_ahead(global const uint2 *sums, ulong i, POINT_PARAMS) {
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__)) // OpenCL's own prefetch does nothing on PoCL
    if (i + 16 >= count) return;
    float4 seen = camera_clip(camera, PLACE(POSITION, i + 16));
    float2 at = (seen.xy / seen.w * 0.5f + 0.5f) * convert_float2(window);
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

float z_of(const Sprite *s, float16 camera, float16 lens) { return fmin(from_depth(s->depth, camera, lens), 1e15f); }

#ifndef OPAQUE

// The two arguments that tally.h takes for a pixel.
#define TALLY(column, row) sums + sum_place(row * window.x + column, window.x * window.y, count), carries + row * window.x + column

#if defined(ORDERED) && defined(ADD) // The other layers dim each point as it is added.
#define DIMMED_PARAMS , float16 lens, ORDER_PARAMS
#define UNDIMMED(pixel) fragment_share(pixel, z_of(&s, camera, lens), 0, window, ORDER_ARGS)
#else
#define DIMMED_PARAMS
#define UNDIMMED(pixel) 1
#endif

// `gain` takes the layer's light, and its optical depth, to the whole numbers of tally.h.
kernel void splat(POINT_PARAMS, COLOR_PARAMS, float opacity, float4 gain, global uint2 *sums, global uint4 *carries DIMMED_PARAMS BEHIND_PARAM) {
    SPRITE;
    float4 color = color_of(get_global_id(0), COLOR_ARGS), light = (float4)(color.xyz, 1) * gain;
    float dither = dither_of(get_global_id(0));
    EACH_PIXEL {
        if (s.depth > OPAQUE_DEPTH((int2)(x, y))) continue;
        float alpha = color.w * coverage(&s, x, y);
#ifdef ADD // opacity waits for the sum, where it costs no precision
        tally_add(TALLY(x, y), tally_round((float4)(light.xyz * (alpha * UNDIMMED((int2)(x, y))), 0), dither));
#else // optical depths add, whatever their order
        tally_add(TALLY(x, y), tally_round(light * thickness_of(alpha * opacity), dither));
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

#if defined(ORDERED) && defined(ALPHA)
#include "splat_order.h"
#endif

#else

// Enters the points in a shadow map, given the light's view.
kernel void outline(POINT_PARAMS, float16 lens, global uint2 *samples) {
    Sprite s;
    if (!place(&s, get_global_id(0), POINT_ARGS)) return;
    EACH_PIXEL {
        if (coverage(&s, x, y) > 0) contest(samples + y * window.x + x, z_of(&s, camera, lens), 0, false);
    }
}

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
