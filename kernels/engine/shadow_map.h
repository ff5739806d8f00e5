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

// A filter takes more taps the wider it is, up to the most.
#define SEARCH_TAPS 12
#define LEAST_TAPS 8
#define MOST_TAPS 48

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

// The taps of 16 pixels make one Vogel's spiral, in which each is turned from the last by the golden angle. A pixel
// takes every 16th, from the one that its `turn`, from 0 to 1, names. These give their directions.
float2 first_arm(float turn) {
    float turns = 0.381966f * floor(16 * turn), angle = 2 * M_PI_F * (turns - floor(turns) - 0.5f);
    return (float2)(native_cos(angle), native_sin(angle));
}

float2 next_arm(float2 arm) { return 0.7646490f * arm + 0.6444470f * (float2)(-arm.y, arm.x); }

// The share of a disc round the receiver that the light reaches. Things that rise gently from its plane are its own surface.
float filter(const Receiver *r, float radius, float turn) {
    int taps = (int)fmin(LEAST_TAPS + 2 * radius, (float)MOST_TAPS), lit = 0;
    float2 arm = first_arm(turn);
    for (int k = 0; k < taps; k++, arm = next_arm(arm)) {
        float apart = radius * native_sqrt((k + turn) / taps);
        lit += height_at(r, apart * arm) <= 0.5f * apart;
    }
    return (float)lit / taps;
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
    float2 arm = first_arm(turn);
    for (int k = 0; k < SEARCH_TAPS; k++, arm = next_arm(arm)) {
        float share = k ? (k - 1 + turn) / (SEARCH_TAPS - 1) : 0, apart = (1 + widest * share) * share;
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
