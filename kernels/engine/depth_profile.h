// Orders translucent fragments by depth, whichever layers they belong to and in whatever order they come.
// shaders/depth_profile.glsl does the same for shaders.
//
// A pixel's range of depths is cut into PROFILE_BINS, which are thinner at the front. Each sums the optical depth of
// its fragments, and two moments of their places in it. That is the pixel's profile. A fragment then takes its
// own part out of its bin, and judges by the mean and the spread of the rest how much of that lies before it.
// This is exact if the rest is one fragment, and nearly so if it is spread evenly.

#pragma once
#include "view.h"

#define PROFILE_BINS 8

// A fragment with alpha 1 has this optical depth.
#define THICKEST 7.824f

// Depths that differ by less than this share of themselves count as equal.
#define DEPTH_SLACK 1e-4f

float thickness_of(float alpha) {
    alpha = fmin(fmax(alpha, 0.0f), 0.9996f);
    return alpha < 1e-3f ? alpha : -log(1 - alpha); // 1 - alpha would round a faint fragment away
}

#ifdef ORDERED
// `ranges` holds the greatest, among a pixel's fragments, of -z, z, the -z of those with alpha 1, and a mark
// that is 1 if the pixel has a profile. `profile` holds whole numbers while it is summed, and then floats.
#define ORDER_PARAMS read_only image2d_t ranges, global uint4 *profile
#define ORDER_ARGS ranges, profile
#define NO_RANGE (float4)(-1e30f)

// An optical depth of 1 is so many whole numbers.
#define PROFILE_UNIT 65536.0f

// Where a fragment lies in a profile. `at` runs from 0 to 1 through its bin, and `slack` is in the same units.
typedef struct {
    int bin;
    float at, slack;
    bool hidden; // A fragment with alpha 1 lies before it.
} Slot;

// `reach` is how far the fragment extends to either side of z.
Slot slot_of(float z, float reach, float4 range) {
    float near = -range.x, slack = DEPTH_SLACK * z, depth = fmax(fmin(range.y, -range.z) - near, 128 * DEPTH_SLACK * near + 1e-20f);
    float share = fmin(fmax((z - near) / depth, 0.0f), 1.0f);
    int bin = min((int)(sqrt(share) * PROFILE_BINS), PROFILE_BINS - 1);
    float from = (float)(bin * bin) / (PROFILE_BINS * PROFILE_BINS), width = (2.0f * bin + 1) / (PROFILE_BINS * PROFILE_BINS);
    Slot slot = {bin, (share - from) / width, fmax(slack, reach) / (depth * width), z - slack > -range.z};
    return slot;
}

float3 moments_of(float thickness, Slot slot) { return thickness * (float3)(1, slot.at, slot.at * slot.at); }

global uint4 *bins_at(int2 pixel, int2 window, global uint4 *profile) { return profile + ((size_t)pixel.y * window.x + pixel.x) * PROFILE_BINS; }

// Adds moments to a bin, in any order. Its fourth word notes an overflow.
void add_to_bin(global uint4 *bin, float3 moments, float dither) {
    volatile global uint *words = (volatile global uint *)bin;
    uint3 whole = convert_uint3_sat(moments * PROFILE_UNIT + dither);
    if (!whole.x) return;
    if (atomic_add(words, whole.x) + whole.x < whole.x) atomic_or(words + 3, 1);
    atomic_add(words + 1, whole.y);
    atomic_add(words + 2, whole.z);
}

// The mean of exp(-x) from 0 to `thickness`.
float mean_transmittance(float thickness) { return thickness < 1e-2f ? 1 - thickness / 2 : (1 - exp(-thickness)) / thickness; }

// The share of a fragment's light that reaches the eye. `others` are the moments of the rest of its bin,
// and the optical depth of the bins before that. Light that only adds has no thickness.
float visible_share(float4 others, Slot slot, float thickness) {
    float through = slot.hidden ? 0 : exp(-fmax(others.w, 0.0f));
    if (others.x < 1e-3f) return through;
    float mean = others.y / others.x, width = sqrt(12 * fmax(others.z / others.x - mean * mean, 1e-12f));
    float2 before = clamp(0.5f + (slot.at + (float2)(-slot.slack, slot.slack) - mean) / width, 0.0f, 1.0f);
    // A very dense bin is thinned, or a small error in a place would hide all of it.
    float rest = thickness > 0 ? fmin(others.x, 8.0f) : others.x, beside = (before.y - before.x) * rest;
    float thinned = (thickness + rest) / (thickness + others.x);
    return through * exp(-before.x * rest) * thinned * mean_transmittance(thickness + beside) / mean_transmittance(thickness);
}

// The same for a fragment that has put nothing else in the profile.
float fragment_share(int2 pixel, float z, float thickness, int2 window, ORDER_PARAMS) {
    float4 range = read_imagef(ranges, exact, pixel);
    if (!(range.w > 0) || z * (1 + DEPTH_SLACK) < -range.x) return 1;
    Slot slot = slot_of(z, 0, range);
    return visible_share(as_float4(bins_at(pixel, window, profile)[slot.bin]) - (float4)(moments_of(thickness, slot), 0), slot, thickness);
}
#endif
