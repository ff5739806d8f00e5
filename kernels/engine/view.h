// The view, for kernels that draw, in its own units. `lens` has three rows that take a point to the
// camera's space (x right, y up, z ahead), and then a scale and an offset that take the picture,
// -1 to 1, to that space: to x / z and y / z in perspective, and otherwise to x and y.

#pragma once
#include "common.h"
#include "tandem/camera.h"

#define VIEW_PARAMS float16 camera, float16 lens, int2 window
#define VIEW_ARGS camera, lens, window

// Starts a kernel that runs for each pixel, p, of a padded range.
#define PIXEL                                              \
    int2 p = (int2)(get_global_id(0), get_global_id(1)); \
    if (p.x >= window.x || p.y >= window.y) return

// The origin is at z = 0, and z grows by 1 along the direction.
typedef struct {
    float3 origin, direction;
} Ray;

bool orthographic(float16 camera) { return camera.s3 == 0 && camera.s7 == 0 && camera.sb == 0; }

// Whether a point is ahead of the camera, given its clip coordinates. shaders/layer.glsl is the same.
bool in_front(float4 clip, float16 camera) { return (orthographic(camera) ? clip.z + clip.w : clip.w) > 0; }

float3 turn_to_view(float16 lens, float3 v) { return (float3)(dot(lens.s012, v), dot(lens.s456, v), dot(lens.s89a, v)); }
float3 turn_to_world(float16 lens, float3 v) { return lens.s012 * v.x + lens.s456 * v.y + lens.s89a * v.z; }
float3 to_view(float16 lens, float3 point) { return turn_to_view(lens, point) + lens.s37b; }
float3 to_world(float16 lens, float3 point) { return turn_to_world(lens, point - lens.s37b); }

// The ray through a place in the picture, in the camera's space.
Ray view_ray(float2 pixel, VIEW_PARAMS) {
    float2 p = (2 * pixel / convert_float2(window) - 1) * lens.scd + lens.sef;
    Ray slanted = {(float3)0, (float3)(p, 1)}, straight = {(float3)(p, 0), (float3)(0, 0, 1)};
    return orthographic(camera) ? straight : slanted;
}

Ray world_ray(float2 pixel, VIEW_PARAMS) {
    Ray ray = view_ray(pixel, VIEW_ARGS);
    ray.origin = to_world(lens, ray.origin);
    ray.direction = turn_to_world(lens, ray.direction);
    return ray;
}

// One of four places in a pixel, on a rotated grid.
float2 subpixel(int i) { return (float2)(2 * i + 1, i == 0 ? 5 : i == 1 ? 1 : i == 2 ? 7 : 3) / 8; }

// The width of a pixel at the camera's z.
float pixel_width(float z, VIEW_PARAMS) { return 2 * lens.sd / window.y * (orthographic(camera) ? 1 : z); }

// OpenGL's clip z and w are linear in the camera's z: .xy + z * .zw.
float4 depth_line(float16 camera, float16 lens) {
    float3 ahead = lens.s89a;
    return (float4)(camera_clip(camera, -lens.sb * ahead).zw, dot(camera.s26a, ahead), dot(camera.s37b, ahead));
}

// From the camera's z to OpenGL's depth, and back. What is outside the range of depths gets its end.
float to_depth(float z, float16 camera, float16 lens) {
    float4 line = depth_line(camera, lens);
    return clamp(0.5f + 0.5f * (line.x + z * line.z) / (line.y + z * line.w), 0.0f, 1.0f);
}

float from_depth(float depth, float16 camera, float16 lens) {
    float4 line = depth_line(camera, lens);
    float clip = 2 * depth - 1;
    return depth < 1 ? (clip * line.y - line.x) / (line.z - clip * line.w) : INFINITY;
}

// The depth of the opaque layers, for a translucent one.
#ifdef BEHIND
#define BEHIND_PARAM , read_only image2d_t behind
#define BEHIND_ARG , behind
#define OPAQUE_DEPTH(pixel) read_imagef(behind, exact, pixel).x
#else
#define BEHIND_PARAM
#define BEHIND_ARG
#define OPAQUE_DEPTH(pixel) 1.0f
#endif

// The camera's z of the opaque layers, for one of `window` rays, which may be fewer than the pixels.
float opaque_z(int2 ray, VIEW_PARAMS BEHIND_PARAM) {
    return from_depth(OPAQUE_DEPTH((2 * ray + 1) * get_image_dim(behind) / (2 * window)), camera, lens);
}

// The part of a ray that is in a box and ahead of the camera; empty unless x < y.
float2 through_box(Ray ray, float3 low, float3 high) {
    float3 inverse = 1 / select(ray.direction, (float3)1e-20f, ray.direction == 0);
    float3 a = (low - ray.origin) * inverse, b = (high - ray.origin) * inverse, in = fmin(a, b), out = fmax(a, b);
    return (float2)(fmax(fmax(in.x, in.y), fmax(in.z, 0.0f)), fmin(fmin(out.x, out.y), out.z));
}
