// Draws an opaque thing by rays: one for each pixel, and four more where there is an edge.
// The includer includes light.h, and defines PARAMS, ARGS and
//     Hit trace(Ray ray, VIEW_PARAMS, PARAMS)

#include "contest.h"

kernel void cast(VIEW_PARAMS, PARAMS, global float4 *hits SURFACES_PARAM) {
    PIXEL;
    Hit hit = trace(world_ray(convert_float2(p) + 0.5f, VIEW_ARGS), VIEW_ARGS, ARGS);
    hits[p.y * window.x + p.x] = (float4)(hit.color, hit.z);
    WRITE_SURFACE(p, hit);
}

float z_at(global const float4 *hits, int2 window, int2 p) {
    p = clamp(p, (int2)0, window - 1);
    return fmin(hits[p.y * window.x + p.x].w, 1e30f);
}

kernel void smooth(VIEW_PARAMS, PARAMS, global const float4 *hits, write_only image2d_t picture, write_only image2d_t depths SURFACES_PARAM) {
    PIXEL;
    float4 hit = hits[p.y * window.x + p.x], sum = hit.w < INFINITY ? (float4)(hit.xyz, 1) : (float4)0;
    // An edge is where z bends by more than a few pixels' width.
    float z = z_at(hits, window, p), bend = 0, nearest = z;
    for (int axis = 0; axis < 2; axis++) {
        int2 d = (int2)(1 - axis, axis);
        float before = z_at(hits, window, p - d), after = z_at(hits, window, p + d);
        bend = fmax(bend, fabs((before - z) + (after - z)));
        nearest = fmin(nearest, fmin(before, after));
    }
    if (bend > 4 * lens.sd / window.y * (orthographic(camera) ? 1 : nearest)) {
        sum = 0;
        Hit front = MISS;
        for (int i = 0; i < 4; i++) {
            Hit part = trace(world_ray(convert_float2(p) + subpixel(i), VIEW_ARGS), VIEW_ARGS, ARGS);
            if (part.z < INFINITY) sum += (float4)(part.color, 1) / 4;
            if (part.z < front.z) front = part;
        }
        if (hit.w == INFINITY) WRITE_SURFACE(p, front);
        hit.w = fmin(hit.w, front.z);
    }
    write_imagef(picture, p, sum);
    write_imagef(depths, p, (float4)(sum.w > 0 ? to_depth(hit.w, camera, lens) : 1));
}

// Enters the thing in a shadow map, given the light's view.
kernel void outline(VIEW_PARAMS, PARAMS, global uint2 *samples) {
    PIXEL;
    float z = trace(world_ray(convert_float2(p) + 0.5f, VIEW_ARGS), VIEW_ARGS, ARGS).z;
    if (z < INFINITY) contest(samples + p.y * window.x + p.x, z, 0, false);
}
