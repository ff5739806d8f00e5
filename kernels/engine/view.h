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

#define MISS (float4)(0, 0, 0, INFINITY)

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

// The part of a ray that is in a box and ahead of the camera; empty unless x < y.
float2 through_box(Ray ray, float3 low, float3 high) {
    float3 inverse = 1 / select(ray.direction, (float3)1e-20f, ray.direction == 0);
    float3 a = (low - ray.origin) * inverse, b = (high - ray.origin) * inverse, in = fmin(a, b), out = fmax(a, b);
    return (float2)(fmax(fmax(in.x, in.y), fmax(in.z, 0.0f)), fmin(fmin(out.x, out.y), out.z));
}

// x to the 60th. On a CPU, pown costs more than all the rest of a pixel. Below 0.5 nothing shows, and the products would be denormal.
float sharpen(float x) {
    float x2 = x > 0.5f ? x * x : 0, x4 = x2 * x2, x12 = x4 * x4 * x4, x24 = x12 * x12;
    return x24 * x24 * x12;
}

// Lights that move with the camera. The normal is in its space, and either side may be seen.
// shaders/light.glsl is the same.
float3 lit(float3 color, float3 normal, float3 sight) {
    sight = normalize(sight);
    normal = dot(normal, normal) > 0 ? normalize(normal) : -sight;
    if (dot(normal, sight) > 0) normal = -normal;
    const float3 key = (float3)(-0.42f, 0.62f, -0.663f);
    float facing = -dot(normal, sight), gloss = sharpen(dot(normal, normalize(key - sight))), rim = (1 - facing) * (1 - facing);
    float diffuse = 0.16f + 0.07f * normal.y + 0.64f * fmax(dot(normal, key), 0.0f) + 0.2f * facing;
    return color * diffuse + 0.13f * gloss + 0.05f * rim * rim;
}
