// Gravity between all pairs of bodies, by kick-drift-kick leapfrog. pos.w is a body's mass.

#include "tandem/random.h"

// Each group takes the bodies a tile at a time into local memory, where all its items read them.
kernel void gravity(global const float4 *pos, global float4 *acc, local float4 *tile, int n, float G, float softening) {
    int i = get_global_id(0), lane = get_local_id(0), width = get_local_size(0);
    float4 p = pos[min(i, n - 1)];
    float3 a = 0;
    for (int first = 0; first < n; first += width) {
        tile[lane] = pos[min(first + lane, n - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < min(width, n - first); j++) {
            float3 d = tile[j].xyz - p.xyz;
            float r2 = d.x * d.x + d.y * d.y + d.z * d.z + softening * softening;
            float inverse = r2 > 0 ? rsqrt(r2) : 0; // a body does not pull itself
            a += d * (tile[j].w * inverse * inverse * inverse);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n) acc[i] = (float4)(G * a, 0);
}

kernel void kick(global float4 *vel, global const float4 *acc, float dt) {
    size_t i = get_global_id(0);
    vel[i] += acc[i] * (dt / 2);
}

kernel void drift(global float4 *pos, global const float4 *vel, float dt) {
    size_t i = get_global_id(0);
    pos[i].xyz += vel[i].xyz * dt;
}

// A body's kinetic energy, and its half of the potential energy of each pair that it is in.
kernel void measure(global const float4 *pos, global const float4 *vel, global float *energies, int n, float G, float softening) {
    int i = get_global_id(0);
    float potential = 0;
    for (int j = 0; j < n; j++) {
        float3 d = pos[j].xyz - pos[i].xyz;
        if (j != i) potential -= G * pos[j].w * rsqrt(dot(d, d) + softening * softening);
    }
    energies[i] = pos[i].w * (dot(vel[i].xyz, vel[i].xyz) + potential) / 2;
}

// Two galaxies of unit mass. One body in four is a heavy one of a Plummer bulge, and the rest
// circle it in a thin disc with two arms.
kernel void galaxies(global float4 *pos, global float4 *vel, global uchar4 *color, int n, ulong seed, float G, float softening) {
    const float scale = 0.35f, bulge = 0.86f;
    int i = get_global_id(0), second = i % 2;
    float4 u = random_uniform(seed, i, 0, 0), jitter = random_normal(seed, i, 0, 1);
    float3 p, v, tint;
    float mass;
    if (i / 2 % 4 == 0) {
        float r = scale * rsqrt(pow(0.85f * u.x, -2 / 3.0f) - 1);
        p = r * random_direction(seed, i, 0, 2);
        v = jitter.xyz * sqrt(G / 6 * rsqrt(r * r + scale * scale)) * 0.92f;
        mass = 8 * bulge / n;
        tint = (float3)(1, 0.78f, 0.52f) * clamp(1.15f - 1.3f * r, 0.22f, 1.0f);
    } else {
        float r = 0.12f + 1.5f * u.x * (0.45f + 0.55f * u.x);
        float angle = M_PI_F * (u.y < 0.5f) - 3.2f * log(r + 0.25f) + jitter.w * (u.z < 0.6f ? 0.28f : 1.5f);
        float3 out = (float3)(cos(angle), sin(angle), 0);
        float speed = r * sqrt(G * pow(r * r + scale * scale + softening * softening, -1.5f));
        p = r * out + (float3)(0, 0, 0.015f * jitter.z);
        v = speed * (float3)(-out.y, out.x, 0) + 0.015f * jitter.xyz;
        mass = 8 * (1 - bulge) / (3.0f * n);
        float3 rim = second ? (float3)(1, 0.48f, 0.36f) : (float3)(0.36f, 0.6f, 1);
        tint = mix((float3)(1, 0.9f, 0.78f), rim, smoothstep(0.1f, 0.7f, r));
    }
    // Tilt each disc, and send the two past each other.
    float tilt = second ? 0.9f : -0.25f, side = second ? 1 : -1, c = cos(tilt), s = sin(tilt);
    p.yz = (float2)(c * p.y - s * p.z, s * p.y + c * p.z);
    v.yz = (float2)(c * v.y - s * v.z, s * v.y + c * v.z);
    pos[i] = (float4)(p + side * (float3)(2.3f, -0.9f, 0), mass);
    vel[i] = (float4)(v + side * sqrt(G) * (float3)(-0.25f, 0.27f, 0), 0);
    color[i] = convert_uchar4_sat((float4)(tint, 0.25f + 0.75f * u.w * u.w * u.w) * 255);
}
