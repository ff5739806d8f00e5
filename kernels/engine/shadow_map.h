// Reads the light's two views of the opaque layers. A texel holds the nearest thing's distance, as contest.h
// leaves it after its first round. The coarse map has half the side of the fine one. Without CASTERS there are none.

#pragma once
#include "view.h"

#ifndef CASTERS
#define SHADOW_PARAMS float16 fine_lens
#define SHADOW_ARGS fine_lens
float lit_share(float3 point, float3 normal, float pixel, float spread, float turn, SHADOW_PARAMS) { return 1; }
float lit_share_round(float3 point, float radius, SHADOW_PARAMS) { return 1; }
#else
#define SHADOW_PARAMS float16 fine_lens, float16 coarse_lens, global const uint2 *fine_map, global const uint2 *coarse_map, int map_side
#define SHADOW_ARGS fine_lens, coarse_lens, fine_map, coarse_map, map_side

#define SEARCH_TAPS 10
#define FILTER_TAPS 12

// A point of a surface in a map. All lengths are in texels.
typedef struct {
    global const uint2 *map;
    int side;
    float per_unit; // There are so many texels in a unit of the view.
    float3 at;
    float2 slope; // The surface's distance from the light grows by this along x and y.
} Receiver;

Receiver receiver_in(global const uint2 *map, int side, float16 lens, float3 point) {
    Receiver r = {map, side, side / (2 * lens.sc)};
    r.at = to_view(lens, point) * r.per_unit + (float3)(side / 2, side / 2, 0);
    return r;
}

// How far the thing in the map lies before the receiver's plane, some way to the side of the receiver.
float height_at(const Receiver *r, float2 offset) {
    float2 at = floor(r->at.xy + offset);
    if (!(at.x >= 0 && at.y >= 0 && at.x < r->side && at.y < r->side)) return -1;
    uint nearness = r->map[(int)at.y * r->side + (int)at.x].x;
    return nearness ? r->at.z + dot(r->slope, at + 0.5f - r->at.xy) - as_float(~nearness) * r->per_unit : -1;
}

float2 turned_by_golden_angle(float2 v) { return -0.7373689f * v + 0.6754903f * (float2)(-v.y, v.x); }

// The share of a disc round the receiver that the light reaches. Things that rise gently from its plane are
// its own surface. `turn`, from 0 to 1, moves the taps.
float filter(const Receiver *r, float radius, float turn) {
    float2 arm = (float2)(native_cos(40 * turn), native_sin(40 * turn));
    int lit = 0;
    for (int k = 0; k < FILTER_TAPS; k++, arm = turned_by_golden_angle(arm)) {
        float apart = radius * native_sqrt((k + turn) / FILTER_TAPS);
        lit += height_at(r, apart * arm) <= 0.5f * apart;
    }
    return (float)lit / FILTER_TAPS;
}

// Percentage-closer soft shadows (Fernando, 2005): the penumbra is as wide as the things that cast it are high.
float soft_shadow(global const uint2 *map, int side, float16 lens, float3 point, float3 normal, float pixel, float spread, float widest, float turn) {
    Receiver r = receiver_in(map, side, lens, point);
    float3 tilt = turn_to_view(lens, normal);
    float cosine = fmax(-tilt.z, 0.1f);
    r.slope = tilt.xy / cosine;
    // The plane is raised by more than a texel or a pixel can misplace it. Moving it towards the light leaves the shadow where it is.
    r.at.z -= (0.5f + 0.7f * pixel * r.per_unit) / cosine;
    widest = fmax(widest * r.per_unit, 1.0f);
    float heights = 0, found = 0;
    float2 arm = (float2)(native_sin(40 * turn), native_cos(40 * turn));
    for (int k = 0; k < SEARCH_TAPS; k++, arm = turned_by_golden_angle(arm)) {
        float share = k ? (k - turn) / (SEARCH_TAPS - 1) : 0, apart = (1 + widest * share) * share;
        float height = height_at(&r, apart * arm);
        if (height > 0.5f * apart && height * spread + 1.5f > 0.7f * apart) heights += height, found++;
    }
    return found > 0 ? filter(&r, clamp(heights / found * spread, 1.0f, widest), turn) : 1;
}

// How much a map counts at a point: 1 in its middle, and 0 from near its edge on.
float map_weight(float16 lens, float3 point) {
    float2 at = fabs(to_view(lens, point).xy) / lens.sc;
    return clamp((0.95f - fmax(at.x, at.y)) * 10, 0.0f, 1.0f);
}

// The share of the light that reaches a surface. `pixel` is a pixel's width there, and `spread` the tangent of the light's angular radius.
float lit_share(float3 point, float3 normal, float pixel, float spread, float turn, SHADOW_PARAMS) {
    float fine = map_weight(fine_lens, point), coarse = (1 - fine) * map_weight(coarse_lens, point), share = 1;
    float widest = 1.5f * fine_lens.sc * spread; // No penumbra is wider than that of a thing most of a picture away.
    if (fine > 0) share -= fine * (1 - soft_shadow(fine_map, map_side, fine_lens, point, normal, pixel, spread, widest, turn));
    if (coarse > 0) share -= coarse * (1 - soft_shadow(coarse_map, map_side / 2, coarse_lens, point, normal, pixel, spread, widest, turn));
    return share;
}

// The share of the light that reaches a ball of fog.
float lit_share_round(float3 point, float radius, SHADOW_PARAMS) {
    bool fine = map_weight(fine_lens, point) == 1;
    Receiver r = fine ? receiver_in(fine_map, map_side, fine_lens, point) : receiver_in(coarse_map, map_side / 2, coarse_lens, point);
    return filter(&r, radius * r.per_unit, 0.5f);
}
#endif
