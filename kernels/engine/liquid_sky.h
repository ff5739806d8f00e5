// What a liquid mirrors: a sky with a few soft lamps, which is fixed in the world, and the scene's light.

#pragma once
#include "liquid_grid.h"

// Seen through the liquid, the lamps count only this much, since their images there are too fine for the pixels.
#define BRIGHTEST_SKY 1.5f

typedef struct {
    float3 up, east, north, sun; // These are unit vectors in the world.
    float3 background;           // It is linear.
} Sky;

Sky sky_round(float3 up, float3 sun, float3 background) {
    float3 east = fabs(up.x) < 0.9f ? (float3)(1, 0, 0) : (float3)(0, 1, 0);
    east = unit(east - up * dot3(east, up));
    Sky sky = {up, east, cross(up, east), sun, background};
    return sky;
}

// This rises smoothly from 0 at one value to 1 at another, which may be the lesser.
float ramp(float from, float to, float value) {
    float t = clamp((value - from) / (to - from), 0.0f, 1.0f);
    return t * t * (3 - 2 * t);
}

// How much of a lamp lies in a direction, which is given by its parts east, north and up. The lamp hangs
// over the unit vector `bearing`, between two heights, and reaches so far to each side.
float lamp(float3 way, float2 bearing, float low, float high, float half_width) {
    float ahead = way.x * bearing.x + way.y * bearing.y, aside = fabs(way.x * bearing.y - way.y * bearing.x);
    const float blur = 0.1f;
    return ahead > 0 ? ramp(low - blur, low + blur, way.z) * ramp(high + blur, high - blur, way.z) * ramp(half_width + blur, half_width - blur, aside) : 0;
}

// The light from a direction, without the sun's. The ground takes its colour from the scene's background.
float3 sky_light(const Sky *sky, float3 direction) {
    float3 way = (float3)(dot3(direction, sky->east), dot3(direction, sky->north), dot3(direction, sky->up));
    const float3 haze = (float3)(0.8f, 0.98f, 1.2f), zenith = (float3)(0.25f, 0.48f, 0.9f);
    float3 air = mix(haze, zenith, ramp(-0.2f, 0.9f, way.z)) * (1 - 0.35f * sky->background); // It must stand out from a light one.
    float lamps = lamp(way, (float2)(0.6f, 0.8f), 0.6f, 0.74f, 0.2f) + lamp(way, (float2)(-0.96f, 0.28f), 0.42f, 0.56f, 0.22f) +
                  lamp(way, (float2)(0.28f, -0.96f), 0.56f, 0.68f, 0.25f) + lamp(way, (float2)(-0.6f, -0.8f), 0.72f, 0.84f, 0.15f) +
                  lamp(way, (float2)(0.96f, -0.28f), 0.36f, 0.48f, 0.2f);
    // The ground is darkest near the horizon, which outlines drops on a light background.
    float3 ground = sky->background * (0.12f + 0.6f * ramp(-0.2f, -1, way.z)) + 0.03f * haze;
    return mix(ground, air + lamps * lamps * (float3)(9, 11, 13), ramp(-0.1f, 0.12f, way.z));
}

// The sun's light from a direction. It has a small bright core, and a halo.
float sun_light(const Sky *sky, float3 direction) {
    float3 apart = direction - sky->sun;
    float spread = 1 + dot3(apart, apart) * (1 / (0.09f * 0.09f));
    return 160 / (spread * spread * spread);
}

// The light that falls on a matte surface, which a share of the sun reaches.
float matte_light(const Sky *sky, float3 normal, float sunlit) {
    return 0.36f + 0.12f * dot3(normal, sky->up) + 0.55f * sunlit * max(0.75f * dot3(normal, sky->sun) + 0.25f, 0.0f);
}
