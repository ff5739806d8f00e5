// Draws a liquid by rays through the grid of liquid_grid.h. Lengths are in cells, unless they are the camera's z.
// shaders/liquid.glsl lays the result over the opaque layers.

#include "liquid_behind.h"
#include "liquid_march.h"
#include "liquid_sky.h"

// A ray passes through at most so many bodies of liquid.
#define MOST_BODIES 3
// After a surface, a ray starts this far beyond it.
#define CLEARANCE 0.004f

#define MATTER_PARAMS float4 constant_color, float thickness, float refraction, float murk, float foam
#define MATTER_ARGS constant_color, thickness, refraction, murk, foam
#define PARAMS \
    VIEW_PARAMS, GRID_PARAMS, MATTER_PARAMS, float3 up, float3 sun, float4 background, float shadows, float reach, float4 picture_box, global const float *depths
#define ARGS VIEW_ARGS, GRID_ARGS, MATTER_ARGS, up, sun, background, shadows, reach, picture_box, depths

// What a ray finds, or the mean for a pixel.
typedef struct {
    float4 light;   // The liquid sends this to the camera, and hides the share w of all that is behind it.
    float4 through; // This is the factor on the opaque layers' light, and w is the share of the rays that met the liquid.
    float4 place;   // Their light comes from xy pixels away. The surface is at the camera's z.
} Sample;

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
    float3 normal = -unit(density_at(point, GRID_ARGS).xyz);
    float3 tangent = unit(cross(normal, fabs(normal.x) < 0.7f ? (float3)(1, 0, 0) : (float3)(0, 1, 0)));
    const float step = 0.1f;
    float curvature = 0;
    for (int k = 0; k < 2; k++, tangent = cross(normal, tangent)) curvature -= dot3(unit(density_at(point + step * tangent, GRID_ARGS).xyz), tangent) / (2 * step);
    // A beam's width is 0 at the focus. The sun has a size, so its light stays finite there.
    float width = 1 - distance * (1 - 1 / refraction) * curvature;
    return 0.3f + 0.7f * 1.6f / (width * width + 0.6f);
}

// The factor on the light of a point, by the liquid's shadow and caustics. The ray towards the sun is not bent.
float3 shadow_at(float3 point, float3 sun, float shadows, GRID_PARAMS, MATTER_PARAMS) {
    Ray ray = {point, sun};
    float2 span = through_bricks(ray, census);
    if (!(shadows > 0 && span.x < span.y)) return 1;
    bool inside = density_at(along(ray, span.x), GRID_ARGS).w > SURFACE;
    float3 unused = 0, through = 1;
    float first_exit = 0;
    for (int leg = 0; leg < 2 * MOST_BODIES && span.x < span.y; leg++, inside = !inside) {
        float end = min(next_crossing(ray, span, inside, GRID_ARGS), span.y);
        if (inside) {
            Ray wet = {along(ray, span.x), sun};
            absorb(&unused, &through, wet, end - span.x, 0, GRID_ARGS, MATTER_ARGS);
            if (first_exit == 0) first_exit = end;
        }
        span.x = end + 0.05f;
    }
    if (first_exit > 0) through *= focusing(along(ray, first_exit), first_exit, GRID_ARGS, MATTER_ARGS);
    const float direct = 0.65f; // About this much of a surface's light comes from the sun.
    return 1 - direct * shadows * (1 - through);
}

float3 view_point(float3 point, float16 lens, global const float4 *frame) { return to_view(lens, from_grid(point, *frame)); }

// Starts a search at a place in the picture, for a surface at the camera's z. Where the opaque layers hide that
// only in part of a pixel, the search starts from the neighbour in which they do not.
Search start_search(float2 pixel, float z, PARAMS) {
    Search s = {depths, pixel, fabs(picture_box - pixel.xyxy), reach, frame->w, (float2)0, depth_at(pixel, depths, window), false};
    for (int k = 0; k < 4 && s.z < z; k++) {
        s.shift = (float2)((k == 0) - (k == 1), (k == 2) - (k == 3));
        s.z = depth_at(pixel + s.shift, depths, window);
        s.hidden = true;
    }
    return s;
}

Sample trace(float2 pixel, PARAMS) {
    Ray sight = world_ray(pixel, VIEW_ARGS);
    Ray ray = {to_grid(sight.origin, *frame), unit(sight.direction)};
    float z_per_cell = frame->w / dot3(sight.direction, ray.direction);
    Sky sky = sky_round(up, turn_to_world(lens, sun), background.xyz);

    // This is the point of the opaque layers that the ray ends on, if `ended`.
    float own_z = depth_at(pixel, depths, window);
    bool ended = own_z < INFINITY;
    float3 end = along(ray, ended ? own_z / z_per_cell : 0);

    float3 light = 0, through = 1;
    float z = INFINITY, brightness = matte_light(&sky, up);
    float2 span = through_bricks(ray, census);
    bool inside = span.x == 0 && span.y > 0 && density_at(ray.origin, GRID_ARGS).w > SURFACE;
    Search search = start_search(pixel, 0, ARGS);
    if (inside) z = 0;

    for (int leg = 0; leg <= 2 * MOST_BODIES; leg++, inside = !inside) {
        float length = leg < 2 * MOST_BODIES ? next_crossing(ray, span, inside, GRID_ARGS) : INFINITY;
        bool first = z == INFINITY, last = length == INFINITY;
        if (first) {
            if (last) break;
            search = start_search(pixel, length * z_per_cell, ARGS);
            if (search.z < length * z_per_cell) break;
            z = length * z_per_cell;
        } else {
            // The view's unit is about half the picture's height, so a last leg goes well beyond what is in sight.
            if (last) length = inside ? max(span.y, 0.0f) : 8 / frame->w;
            float share = search_leg(&search, view_point(ray.origin, lens, frame), view_point(along(ray, length), lens, frame), VIEW_ARGS);
            ended = share < INFINITY;
            if (ended) length *= share;
            end = along(ray, length);
            if (inside) absorb(&light, &through, ray, length, brightness, GRID_ARGS, MATTER_ARGS);
            if (ended || last || through.x + through.y + through.z < 0.005f) break;
        }

        float3 point = along(ray, length);
        float4 density = density_at(point, GRID_ARGS);
        float3 outwards = -unit(density.xyz), normal = inside ? -outwards : outwards;
        float3 mirrored = reflect(ray.direction, normal);
        float reflected = refract(&ray.direction, normal, inside ? refraction : 1 / refraction);
        if (inside) {
            // The reflection is not followed, so it never takes all the light. Nor is there one where the liquid lies on something.
            float gap = (search.z - view_point(point, lens, frame).z) / frame->w;
            reflected = min(reflected, 0.3f) * ramp(0.5f, 3, gap);
            light += through * reflected * min(sky_light(&sky, mirrored), 1.5f);
        } else {
            brightness = matte_light(&sky, outwards);
            light += through * min(reflected * (sky_light(&sky, mirrored) + sun_light(&sky, mirrored)), 2.5f);
        }
        through *= 1 - reflected;
        if (!inside && foam > 0) {
            float3 color = color_at(point, GRID_ARGS, MATTER_ARGS);
            float whiteness = min(color.x, min(color.y, color.z)), cover = foam * ramp(0.15f, 1, whiteness);
            light += through * cover * color * brightness;
            through *= 1 - cover;
        }
        ray.origin = point - CLEARANCE * normal;
        span = through_bricks(ray, census);
    }

    if (z < INFINITY && !ended && !inside) {
        // A ray that has been turned far aside ends in the sky, which the background only stands for straight ahead.
        float share = 0.7f * ramp(0.97f, 0.6f, dot3(ray.direction, unit(sight.direction)));
        light += through * share * min(sky_light(&sky, ray.direction), 1.5f);
        through *= 1 - share;
    }
    float3 shade = ended ? shadow_at(end, sky.sun, shadows, GRID_ARGS, MATTER_ARGS) : 1;
    bool met = z < INFINITY;
    Sample sample = {(float4)(light, 1 - max(through.x, max(through.y, through.z))), (float4)(through * shade, met), (float4)(met ? search.shift : 0, z, 0)};
    return sample;
}

Sample load(global const float4 *samples, int pixel) {
    Sample sample = {samples[3 * pixel], samples[3 * pixel + 1], samples[3 * pixel + 2]};
    return sample;
}

// Starts a picture. A CPU reads the opaque layers' depth far faster from a buffer than from their image.
kernel void begin(VIEW_PARAMS, global float *depths, global int *edges BEHIND_PARAM) {
    PIXEL;
    if (p.x == 0 && p.y == 0) edges[0] = 0;
#ifdef BEHIND
    depths[p.y * window.x + p.x] = opaque_z(p, VIEW_ARGS BEHIND_ARG);
#endif
}

// Casts one ray for each pixel or, if `listed`, four for each of the pixels in `edges`, whose first element counts them.
// A list keeps all the work-items of a GPU's group busy.
kernel void cast(PARAMS, float thickness_in_radii, int listed, global const int *edges, global float4 *samples) {
    PIXEL;
    thickness = max(thickness + thickness_in_radii * as_float(census[LARGEST_RADIUS]), 1e-20f);
    int pixel = p.y * window.x + p.x, rays = listed ? 4 : 1;
    if (listed && pixel >= edges[0]) return;
    if (listed) pixel = edges[1 + pixel];
    float2 low = (float2)(pixel % window.x, pixel / window.x);
    Sample mean = {(float4)0, (float4)0, (float4)(0, 0, INFINITY, 0)};
    for (int i = 0; i < rays; i++) {
        Sample one = trace(low + (listed ? subpixel(i) : 0.5f), ARGS);
        mean.light += one.light / rays;
        mean.through += one.through / rays;
        if (one.place.z < mean.place.z) mean.place = one.place;
    }
    samples[3 * pixel] = mean.light;
    samples[3 * pixel + 1] = mean.through;
    samples[3 * pixel + 2] = mean.place;
}

// What of a pixel's sample the eye can tell from another's.
float4 looks(global const float4 *samples, int2 p, int2 window) {
    p = clamp(p, (int2)0, window - 1);
    Sample sample = load(samples, p.y * window.x + p.x);
    return (float4)(native_sqrt(sample.light.y), sample.through.x, sample.through.z, sample.through.w);
}

// Lists the pixels that lie well off the mean of their neighbours.
kernel void find_edges(int2 window, global const float4 *samples, global int *edges) {
    PIXEL;
    float4 twice = 2 * looks(samples, p, window), bend = 0;
    for (int axis = 0; axis < 2; axis++) {
        int2 d = (int2)(1 - axis, axis);
        bend = max(bend, fabs(looks(samples, p - d, window) + looks(samples, p + d, window) - twice));
    }
    if (max(bend.x, max(bend.y, max(bend.z, bend.w))) > 0.15f) edges[1 + atomic_inc(edges)] = p.y * window.x + p.x;
}

// Interpolates between the four rays round a pixel, where there are fewer rays than pixels.
Sample stretched(int2 p, int2 window, int2 rays, global const float4 *samples) {
    float2 scale = convert_float2(rays) / convert_float2(window);
    float2 at = clamp((convert_float2(p) + 0.5f) * scale - 0.5f, (float2)0, convert_float2(rays - 1));
    int2 first = convert_int2(at);
    float2 part = at - convert_float2(first);
    Sample mean = {(float4)0, (float4)0, (float4)(0, 0, INFINITY, 0)};
    for (int k = 0; k < 4; k++) {
        int2 ray = min(first + (int2)(k % 2, k / 2), rays - 1);
        float weight = (k % 2 ? part.x : 1 - part.x) * (k / 2 ? part.y : 1 - part.y);
        Sample one = load(samples, ray.y * rays.x + ray.x);
        mean.light += weight * one.light;
        mean.through += weight * one.through;
        mean.place.xy += weight * one.through.w * one.place.xy;
        mean.place.z = min(mean.place.z, one.place.z);
    }
    mean.place.xy /= scale * max(mean.through.w, 1e-6f);
    return mean;
}

// Writes the images. The surface's opacity dims the opaque layers too, so the tint is only what is left to do.
kernel void develop(VIEW_PARAMS, int2 rays, global const float4 *samples, write_only image2d_t picture, write_only image2d_t tints, write_only image2d_t places) {
    PIXEL;
    Sample sample = rays.x == window.x && rays.y == window.y ? load(samples, p.y * window.x + p.x) : stretched(p, window, rays, samples);
    write_imagef(picture, p, sample.light);
    write_imagef(tints, p, (float4)(sample.through.xyz / max(1 - sample.light.w, 1e-4f), sample.through.w));
    write_imagef(places, p, (float4)(sample.place.xy, sample.through.w > 0 ? to_depth(sample.place.z, camera, lens) : 0, 0));
}
