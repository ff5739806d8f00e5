// Follows a bent ray through the picture of the opaque layers, to find the pixel that it ends on.
// All points are in the camera's space.

#pragma once
#include "liquid_grid.h"
#include "view.h"

#define SEARCH_STEPS 8
#define HALVINGS 5

// A search, which goes on from one straight leg of the ray to the next.
typedef struct {
    global const float *depths; // Each pixel has the camera's z of the opaque layers.
    float2 start;               // The ray starts at this place in the picture.
    float4 room;                // So many pixels lie between that and the whole picture's left, bottom, right and top.
    float reach;                // No shift is longer than this.
    float slack;                // A surface is hit if the ray comes this near to it.
    float2 shift;               // From the start, this leads to where the ray was last not hidden.
    float z;                    // This is the depth at that place.
    bool hidden;                // Something stands between the camera and the ray.
} Search;

// Leaves a length as it is up to half of a limit, and then brings it smoothly towards the limit.
float limited(float length, float limit) { return 2 * length <= limit ? length : limit - limit * limit / (4 * length); }

// From the search's start to where a point is seen. Neither a tile's margin nor the picture's edge is passed.
float2 shift_to(float3 point, const Search *s, VIEW_PARAMS) {
    float2 slope = orthographic(camera) ? point.xy : point.xy / max(point.z, 1e-6f);
    float2 shift = ((slope - lens.sef) / lens.scd + 1) / 2 * convert_float2(window) - s->start;
    float length = native_sqrt(shift.x * shift.x + shift.y * shift.y + 1e-12f);
    shift *= limited(length, s->reach) / length;
    return (float2)(shift.x < 0 ? -limited(-shift.x, s->room.x) : limited(shift.x, s->room.z),
                    shift.y < 0 ? -limited(-shift.y, s->room.y) : limited(shift.y, s->room.w));
}

// The index of the pixel at a place.
int pixel_at(float2 place, int2 window) {
    int2 pixel = clamp(convert_int2(place), (int2)0, window - 1);
    return pixel.y * window.x + pixel.x;
}

float depth_at(float2 place, global const float *depths, int2 window) {
#ifdef BEHIND
    return depths[pixel_at(place, window)];
#else
    return INFINITY;
#endif
}

// Starts a search at a place in the picture, whose whole has the corners `picture_box`.
Search start_search(float2 place, float4 picture_box, float reach, float slack, global const float *depths, int2 window) {
    Search s = {depths, place, fabs(picture_box - place.xyxy), reach, slack, (float2)0, depth_at(place, depths, window), false};
    return s;
}

// Whether a surface at the camera's z is seen at the search's start. At an outline, the opaque layers may hide only
// a part of the pixel, which OpenGL's depth test decides. The search then starts from a neighbour.
bool is_seen(Search *s, float z, int2 window) {
    if (s->z >= z) return true;
    for (int k = 0; k < 4; k++) {
        float2 shift = (float2)((k == 0) - (k == 1), (k == 2) - (k == 3));
        float beside = depth_at(s->start + shift, s->depths, window);
        if (beside < z) continue;
        s->shift = shift;
        s->z = beside;
        s->hidden = true;
        return true;
    }
    return false;
}

// Looks at one point of the ray, and returns how far it lies before the opaque layers. If it does, the search remembers it.
float look(Search *s, float3 point, VIEW_PARAMS) {
    float2 shift = shift_to(point, s, VIEW_ARGS);
    float z = depth_at(s->start + shift, s->depths, window);
    if (z >= point.z) {
        s->shift = shift;
        s->z = z;
    }
    return z - point.z;
}

// The ray has gone behind an outline, on its way to a shift. The pixels at that outline have some of the nearer thing's colour.
void keep_off_outline(Search *s, float2 heading, int2 window) {
    float2 back = s->shift - heading;
    float2 shift = s->shift + back * (2.5f * native_rsqrt(back.x * back.x + back.y * back.y + 1e-12f));
    float z = depth_at(s->start + shift, s->depths, window);
    if (z < s->z - 4 * s->slack) return;
    s->shift = shift;
    s->z = z;
}

// The ray ends at a shift that is hidden. It takes the pixel that lies as far on the other side of the outline, unless that is
// nearer than the camera's z `nearest`. The outline's own pixels would be drawn out into streaks.
void mirror_at_outline(Search *s, float2 hidden, float nearest, int2 window) {
    float2 shift = clamp(2 * s->shift - hidden, min(s->shift, 0.0f), max(s->shift, 0.0f));
    if (depth_at(s->start + shift, s->depths, window) > nearest) s->shift = shift;
}

// Returns the share of the way from one point to another at which the ray ends, or infinity if it goes on.
float search_leg(Search *s, float3 from, float3 to, VIEW_PARAMS) {
#ifndef BEHIND
    look(s, to, VIEW_ARGS);
#else
    float3 leg = to - from;
    for (int k = 1; k <= SEARCH_STEPS; k++) {
        float before = (float)((k - 1) * (k - 1)) / (SEARCH_STEPS * SEARCH_STEPS), after = (float)(k * k) / (SEARCH_STEPS * SEARCH_STEPS);
        float end = after, gap = look(s, from + after * leg, VIEW_ARGS);
        if (gap >= 0) {
            s->hidden = false;
            continue;
        }
        if (!s->hidden) {
            for (int i = 0; i < HALVINGS; i++) {
                float middle = (before + after) / 2, middle_gap = look(s, from + middle * leg, VIEW_ARGS);
                if (middle_gap >= 0) before = middle;
                else after = middle, gap = middle_gap;
            }
            if (-gap < s->slack + 2 * (after - before) * fabs(leg.z)) {
                // The hit is nearly at the depth that was found, which halving alone would leave in steps.
                float share = clamp(after + gap / leg.z, before, after);
                s->shift = shift_to(from + share * leg, s, VIEW_ARGS);
                return share;
            }
            s->hidden = true;
            keep_off_outline(s, shift_to(from + end * leg, s, VIEW_ARGS), window);
        }
        // Nothing is known of what lies behind a nearer thing. It is taken to be as far away as the last that was seen.
        if (from.z + end * leg.z > s->z) {
            float share = clamp((s->z - from.z) / leg.z, 0.0f, end);
            mirror_at_outline(s, shift_to(from + share * leg, s, VIEW_ARGS), from.z, window);
            return share;
        }
    }
#endif
    return INFINITY;
}
