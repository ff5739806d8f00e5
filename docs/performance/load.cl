// Work for the figures in docs/performance.md.

#include "tandem/random.h"

// A ball of uniform density; w is the distance from its middle.
kernel void ball(global float4 *pos) {
    size_t i = get_global_id(0);
    float r = cbrt(random_uniform(1, i, 0, 0).x);
    pos[i] = (float4)(r * random_direction(1, i, 0, 1), r);
}

// Each shell turns at its own rate.
kernel void swirl(global float4 *pos, float dt) {
    size_t i = get_global_id(0);
    float4 p = pos[i];
    float c = native_cos(dt * (2 - p.w)), s = native_sin(dt * (2 - p.w));
    pos[i] = (float4)(c * p.x - s * p.z, p.y, s * p.x + c * p.z, p.w);
}

// A gyroid that fades towards the box's faces, so that rays go deep before they meet anything.
kernel void gyroid(global float *u, int n) {
    int3 c = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    float3 p = 2 * (convert_float3(c) + 0.5f) / n - 1, a = 4 * p;
    u[((size_t)c.z * n + c.y) * n + c.x] = dot(sinpi(a), cospi(a.yzx)) * exp(-1.5f * dot(p, p));
}
