// Draws a liquid by rays through the grid of liquid_grid.h. Lengths are in cells, unless they are the camera's z.
// The shaders liquid_refraction.glsl and liquid.glsl lay the result over the other layers.

#include "liquid_behind.h"
#include "liquid_optics.h"
#include "liquid_sky.h"
#include "shadow_map.h"

// After a surface, a ray starts this far beyond it.
#define CLEARANCE 0.003f

#define PARAMS                                                                                                      \
    VIEW_PARAMS, GRID_PARAMS, MATTER_PARAMS, SHADOW_PARAMS, float shadows, float3 up, float3 sun, float4 background, \
        float reach, float4 picture_box, global const float *depths, global const float *directs
#define ARGS VIEW_ARGS, GRID_ARGS, MATTER_ARGS, SHADOW_ARGS, shadows, up, sun, background, reach, picture_box, depths, directs

// What a ray finds, or the mean for a pixel.
typedef struct {
    float4 light;   // The liquid sends this to the camera, and hides the share w of all that is behind it.
    float4 through; // This is the factor on the opaque layers' light, and w is the share of the rays that met the liquid.
    float4 place;   // Their light comes from xy pixels away. The surface is at the camera's z.
} Sample;

// A ray from the camera, on its way from surface to surface.
typedef struct {
    Ray ray;
    bool inside;
    float3 light;     // This much has been sent back along it so far.
    float3 through;   // This share of what lies further on reaches the camera.
    float sunlit;     // This share of the sun reaches the place where it first met the liquid.
    float brightness; // This light falls on the liquid that it is in.
} Path;

float3 view_point(float3 point, float16 lens, global const float4 *frame) { return to_view(lens, from_grid(point, *frame)); }

// Takes a path through the surface at a point. The opaque layers lie `gap` behind that.
void pass_surface(Path *path, float3 point, float3 normal, float index, float gap, const Sky *sky, GRID_PARAMS, MATTER_PARAMS) {
    // The normals are smoother than the surface, so at an outline one may face away.
    normal = unit(normal - path->ray.direction * max(dot3(normal, path->ray.direction) + 0.03f, 0.0f));
    path->ray.origin = point + CLEARANCE * (path->ray.direction - normal);
    float3 mirrored = reflect(path->ray.direction, normal), mirror = sky_light(sky, mirrored);
    float reflected = refract(&path->ray.direction, normal, path->inside ? index : 1 / index);
    if (path->inside) {
        // The reflection is not followed, so it never takes all the light. Nor is there one where the liquid lies on something.
        reflected = min(reflected, 0.3f) * ramp(0.5f, 3, gap);
        path->light += path->through * reflected * min(mirror, BRIGHTEST_SKY);
    } else {
        // A glint is limited, or one of a pixel's four rays would make all of it white.
        path->light += path->through * min(reflected * (mirror + path->sunlit * sun_light(sky, mirrored)), 2.5f);
        path->brightness = matte_light(sky, normal, path->sunlit);
    }
    path->through *= 1 - reflected;
    if (!path->inside && foam > 0) {
        float3 color = color_at(point, GRID_ARGS, MATTER_ARGS);
        float cover = foam * ramp(0.15f, 1, min(color.x, min(color.y, color.z)));
        path->light += path->through * cover * color * path->brightness;
        path->through *= 1 - cover;
    }
    path->inside = !path->inside;
}

// A path that has been turned far aside ends in the sky. The background only stands for what lies straight ahead.
void end_in_sky(Path *path, float3 first_direction, const Sky *sky) {
    float share = 0.7f * ramp(0.97f, 0.6f, dot3(path->ray.direction, first_direction));
    path->light += path->through * share * min(sky_light(sky, path->ray.direction), BRIGHTEST_SKY);
    path->through *= 1 - share;
}

Sample trace(float2 pixel, PARAMS) {
    Ray sight = world_ray(pixel, VIEW_ARGS);
    float3 first_direction = unit(sight.direction);
    float z_per_cell = frame->w / dot3(sight.direction, first_direction);
    Sky sky = sky_round(up, turn_to_world(lens, sun), background.xyz);
    Path path = {{to_grid(sight.origin, *frame), first_direction}, false, (float3)0, (float3)1, 1, matte_light(&sky, up, 1)};
    Search search = start_search(pixel, picture_box, reach, frame->w, depths, window);

    // The path ends at the point `end` of the opaque layers, if `ended`. It first meets the liquid at the camera's z.
    bool ended = search.z < INFINITY;
    float3 end = along(path.ray, ended ? search.z / z_per_cell : 0);
    float z = INFINITY;
    float2 span = through_liquid(path.ray, GRID_ARGS);
    if (span.x == 0 && span.y > 0 && is_wet(path.ray.origin, GRID_ARGS)) {
        path.inside = true;
        z = 0;
    }

    for (int leg = 0; leg <= 2 * MOST_BODIES; leg++) {
        float length = leg < 2 * MOST_BODIES ? next_crossing(path.ray, span, path.inside, GRID_ARGS) : INFINITY;
        bool at_cut = length == (path.inside ? INFINITY : span.x) && CUTS;
        if (path.inside) length = fmin(length, max(span.y, 0.0f));
        if (z == INFINITY) {
            if (length == INFINITY || !is_seen(&search, length * z_per_cell, window)) break;
            z = length * z_per_cell;
            if (shadows > 0) path.sunlit = 1 - shadows * (1 - lit_share_round(from_grid(along(path.ray, length), *frame), frame->w, SHADOW_ARGS));
        } else {
            // The view's unit is about half the picture's height, so a last leg goes well beyond what is in sight.
            bool last = length == INFINITY;
            if (last) length = 8 / frame->w;
            float share = search_leg(&search, view_point(path.ray.origin, lens, frame), view_point(along(path.ray, length), lens, frame), VIEW_ARGS);
            ended = share < INFINITY;
            if (ended) length *= share;
            end = along(path.ray, length);
            if (path.inside) absorb(&path.light, &path.through, path.ray, length, path.brightness, GRID_ARGS, MATTER_ARGS);
            if (last && !ended) end_in_sky(&path, first_direction, &sky);
            if (last || ended || path.through.x + path.through.y + path.through.z < 0.002f) break;
        }

        float3 point = along(path.ray, length);
        float3 normal = at_cut ? facing_cut(point, path.ray.direction, GRID_ARGS) : normal_at(point, GRID_ARGS) * (path.inside ? -1 : 1);
        float gap = (search.z - view_point(point, lens, frame).z) / frame->w;
        pass_surface(&path, point, normal, at_cut && !CAPS ? 1 : refraction, gap, &sky, GRID_ARGS, MATTER_ARGS);
        span = through_liquid(path.ray, GRID_ARGS);
    }

    float3 shade = 1;
#ifdef CASTS_SHADOW
    float direct = ended && shadows > 0 ? shadows * directs[pixel_at(pixel + search.shift, window)] : 0;
    if (direct > 0) shade -= direct * (1 - shadow_at(end, sky.sun, GRID_ARGS, MATTER_ARGS));
#endif
    bool met = z < INFINITY;
    float opacity = 1 - max(path.through.x, max(path.through.y, path.through.z));
    Sample sample = {(float4)(path.light, opacity), (float4)(path.through * shade, met), (float4)(search.shift, z, 0)};
    return sample;
}

// Starts a mean. Mesa's rusticl loses the infinity in a constant initializer.
Sample no_sample(void) {
    Sample sample;
    sample.light = 0;
    sample.through = 0;
    sample.place = (float4)(0, 0, INFINITY, 0);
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

#ifdef CASTS_SHADOW
// Finds the share of each pixel's light that comes from the sun, in the shadows of the opaque layers. It is 0 for what is not lit.
// The floor's depth is set back by some pixels, which would move the shadow on it, so the survey's takes its place.
kernel void find_directs(int2 window, float shadows, read_only image2d_t survey, read_only image2d_t shade, global float *directs, global float *depths) {
    PIXEL;
    int2 pixel = (2 * p + 1) * get_image_dim(survey) / (2 * window);
    float4 surface = read_imagef(survey, exact, pixel);
    if (surface.x > 0) depths[p.y * window.x + p.x] = surface.x;
    float own = surface.w, lost = shadows * (1 - read_imagef(shade, exact, pixel).x);
    float direct = own < 0 ? 0 : own + 0.35f * (1 - own); // As in shaders/light.glsl, some of the light from all round is the sun's too.
    directs[p.y * window.x + p.x] = direct * (1 - lost) / max(1 - direct * lost, 1e-6f);
}
#endif

// Casts one ray for each pixel or, if `listed`, four for each of the pixels in `edges`, whose first element counts them.
// A list keeps all the work-items of a GPU's group busy.
kernel void cast(PARAMS, float thickness_in_radii, int listed, global const int *edges, global float4 *samples) {
    PIXEL;
    thickness = max(thickness + thickness_in_radii * as_float(census[LARGEST_RADIUS]), 1e-20f);
    int pixel = p.y * window.x + p.x, rays = listed ? 4 : 1;
    if (listed && pixel >= edges[0]) return;
    if (listed) pixel = edges[1 + pixel];
    float2 low = (float2)(pixel % window.x, pixel / window.x);
    Sample mean = no_sample();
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
    Sample mean = no_sample();
    for (int k = 0; k < 4; k++) {
        int2 ray = min(first + (int2)(k % 2, k / 2), rays - 1);
        float weight = (k % 2 ? part.x : 1 - part.x) * (k / 2 ? part.y : 1 - part.y);
        Sample one = load(samples, ray.y * rays.x + ray.x);
        mean.light += weight * one.light;
        mean.through += weight * one.through;
        mean.place.xy += weight * one.through.w * one.place.xy;
        mean.place.z = fmin(mean.place.z, one.place.z);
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
