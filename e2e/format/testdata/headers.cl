// Each kernel applies a header's functions to given inputs.

#include "tandem/interpolate.h"
#include "tandem/noise.h"

kernel void cells(global const int4 *in, global int4 *out) {
    int4 c = in[get_global_id(0)];
    out[get_global_id(0)] = (int4)(boundary_cell(c.x, c.z, c.w), boundary_index_2d(c.xy, (int2)(c.z, 3), c.w),
                                   boundary_index_3d(c.xyx, (int3)(2, 3, c.z), c.w), 0);
}

kernel void particles(global const float4 *in, global float4 *wrapped, global float4 *shortest, global float4 *pos, global float4 *vel,
                      float3 low, float3 high) {
    int i = get_global_id(0);
    float3 p = in[i].xyz, v = vel[i].xyz;
    wrapped[i].xyz = boundary_wrap(p, low, high);
    shortest[i].xyz = boundary_shortest(p, high - low);
    boundary_bounce(&p, &v, low, high, 0.5f);
    float2 flat = in[i].xy, speed = vel[i].xy;
    pos[i].xyz = p, vel[i].xyz = v;
    if (i % 2 == 0) return; // the others get x and y from the functions for a plane
    wrapped[i].xy = boundary_wrap_2d(flat, low.xy, high.xy);
    shortest[i].xy = boundary_shortest_2d(flat, high.xy - low.xy);
    boundary_bounce_2d(&flat, &speed, low.xy, high.xy, 0.5f);
    pos[i].xy = flat, vel[i].xy = speed;
}

#define SAMPLE(T)                                                                                      \
    kernel void sample_##T(global const T *field, int3 size, global const float4 *in, global T *out, int rule) { \
        int i = get_global_id(0);                                                                      \
        out[4 * i] = interpolate_2d_##T(field, size.xy, in[i].xy, rule);                               \
        out[4 * i + 1] = interpolate_3d_##T(field, size, in[i].xyz, rule);                             \
        out[4 * i + 2] = interpolate_cubic_2d_##T(field, size.xy, in[i].xy, rule);                     \
        out[4 * i + 3] = interpolate_cubic_3d_##T(field, size, in[i].xyz, rule);                       \
    }
SAMPLE(float)
SAMPLE(float2)
SAMPLE(float4)

kernel void noises(global const float4 *in, global float4 *gradient, global float4 *curl, ulong seed) {
    float3 p = in[get_global_id(0)].xyz;
    gradient[get_global_id(0)] = noise_gradient(seed, p);
    curl[get_global_id(0)] = (float4)(noise_curl(seed, p), noise_fractal(seed, p, 3));
}
