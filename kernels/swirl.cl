// Particles on circles round the y axis. All their state is one float4: w is a dye.

#include "tandem/random.h"

// A ball of even density, or a Plummer sphere with a core of that radius. The dye is -1 on one side and 1 on the other.
kernel void scatter(global float4 *pos, ulong seed, int plummer, float core) {
    size_t i = get_global_id(0);
    float within = random_uniform(seed, i, 0, 0).x; // the share of all particles that is nearer to the middle
    float r = plummer ? core * rsqrt(pow(0.999f * within, -2 / 3.0f) - 1) : cbrt(within);
    float3 p = r * random_direction(seed, i, 0, 1);
    pos[i] = (float4)(p, p.x * rsqrt(p.x * p.x + p.z * p.z + 1e-12f));
}

// Inner orbits are the faster, which winds the dye into a spiral.
kernel void orbit(global float4 *pos, float dt) {
    size_t i = get_global_id(0);
    float4 p = pos[i];
    // The cosine and the sine, from the tangent of half the angle: no drift in radius, however rough that is.
    float half_angle = 0.5f * dt * native_rsqrt(0.05f + p.x * p.x + p.z * p.z), t = half_angle + half_angle * half_angle * half_angle * (1 / 3.0f);
    float s = 2 * t / (1 + t * t), c = 1 - s * t;
    pos[i] = (float4)(c * p.x + s * p.z, p.y, c * p.z - s * p.x, p.w);
}
