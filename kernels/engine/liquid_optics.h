// What a liquid does to light: at its surface, on the way through it, and in its shadow. Lengths are in cells.

#pragma once
#include "liquid_march.h"

// A ray passes through at most so many bodies of liquid.
#define MOST_BODIES 3

// These are the layer's keys. The thickness is in the view's units. With DYED, the colours are the grid's.
#define MATTER_PARAMS float4 constant_color, float thickness, float refraction, float murk, float foam
#define MATTER_ARGS constant_color, thickness, refraction, murk, foam

float3 color_at(float3 point, GRID_PARAMS, MATTER_PARAMS) { return DYED ? dye_at(point, GRID_ARGS) : constant_color.xyz; }

// The share of unpolarised light that a surface reflects, by Fresnel's equations. `ratio` is the index
// before the surface over that beyond it, and the cosines are those of the two angles to its normal.
float fresnel(float ratio, float before, float beyond) {
    float s = (ratio * before - beyond) / (ratio * before + beyond), p = (before - ratio * beyond) / (before + ratio * beyond);
    return (s * s + p * p) / 2;
}

// Bends a direction by Snell's law, at a surface whose normal faces it, and returns the share that is reflected.
// Near and beyond the critical angle, the direction still leaves the surface, at a small angle.
float refract(float3 *direction, float3 normal, float ratio) {
    float before = max(-dot3(*direction, normal), 1e-4f);
    float beyond = native_sqrt(max(1 - ratio * ratio * (1 - before * before), 1e-8f));
    *direction = unit(ratio * *direction + (ratio * before - max(beyond, min(before, 0.2f))) * normal);
    return fresnel(ratio, before, beyond);
}

float3 reflect(float3 direction, float3 normal) { return direction - 2 * dot3(direction, normal) * normal; }

// Takes a ray's light along a length inside the liquid, by Beer and Lambert's law. What the murk scatters is lit by `brightness`.
void absorb(float3 *light, float3 *through, Ray ray, float length, float brightness, GRID_PARAMS, MATTER_PARAMS) {
    const int steps = DYED ? 5 : 1;
    float per_cell = frame->w / thickness, scattering = -native_log(max(1 - murk, 1e-30f));
    for (int k = 0; k < steps; k++) {
        // The steps grow, since the nearest colours matter most.
        float from = length * (k * k) / (steps * steps), to = length * ((k + 1) * (k + 1)) / (steps * steps);
        float3 color = color_at(along(ray, (from + to) / 2), GRID_ARGS, MATTER_ARGS);
        float3 extinction = scattering - native_log(clamp(color, 1e-4f, 1.0f));
        float3 passed = native_exp(-min(extinction * ((to - from) * per_cell), 30.0f));
        *light += *through * (1 - passed) * color * (brightness * scattering) / max(extinction, 1e-20f);
        *through *= passed;
    }
}

// The factor by which the surface at a point gathers or spreads the light that has gone on for a distance. It acts as a thin lens.
float focusing(float3 point, float distance, GRID_PARAMS, MATTER_PARAMS) {
    float3 normal = normal_at(point, GRID_ARGS);
    float3 tangent = unit(cross(normal, fabs(normal.x) < 0.7f ? (float3)(1, 0, 0) : (float3)(0, 1, 0)));
    const float step = 0.1f;
    float curvature = 0;
    for (int k = 0; k < 2; k++, tangent = cross(normal, tangent)) curvature += dot3(normal_at(point + step * tangent, GRID_ARGS), tangent) / (2 * step);
    float width = 1 - distance * (1 - 1 / refraction) * curvature;
    // The sun has a size. So the light stays finite at a focus, where a beam's width is 0, and the pattern of far drops fades.
    float contrast = 0.8f / (1 + distance * distance / (20 * 20));
    return 1 + contrast * (2 / (width * width + 1) - 1);
}

// The factor on the sun's light at a point, by the liquid's shadow and caustics. The ray towards the sun is not bent.
float3 shadow_at(float3 point, float3 sun, GRID_PARAMS, MATTER_PARAMS) {
    Ray ray = {point, sun};
    float2 span = through_liquid(ray, GRID_ARGS);
    if (!(span.x < span.y)) return 1;
    bool inside = is_wet(along(ray, span.x), GRID_ARGS);
    float3 unused = 0, through = 1;
    float first_exit = 0;
    for (int leg = 0; leg < 2 * MOST_BODIES && span.x < span.y; leg++, inside = !inside) {
        float end = fmin(next_crossing(ray, span, inside, GRID_ARGS), span.y);
        if (inside) {
            Ray wet = {along(ray, span.x), sun};
            absorb(&unused, &through, wet, end - span.x, 0, GRID_ARGS, MATTER_ARGS);
            if (first_exit == 0) first_exit = end;
        }
        span.x = end + 0.05f;
    }
    if (first_exit > 0) through *= focusing(along(ray, first_exit), first_exit, GRID_ARGS, MATTER_ARGS);
    return through;
}
