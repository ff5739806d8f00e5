// Gravity between all pairs of bodies, by kick-drift-kick leapfrog. pos.w is a body's mass.

#include "tandem/random.h"

// Four bodies side by side. A work-item has four, so that each body that it reads serves them all.
typedef struct { float4 x, y, z; } Four;

Four four_from(global const float4 *pos, int first, int n) {
    float4 a = pos[min(first, n - 1)], b = pos[min(first + 1, n - 1)], c = pos[min(first + 2, n - 1)], d = pos[min(first + 3, n - 1)];
    return (Four){(float4)(a.x, b.x, c.x, d.x), (float4)(a.y, b.y, c.y, d.y), (float4)(a.z, b.z, c.z, d.z)};
}

// Each group takes the bodies a tile at a time into local memory, where all its items read them.
kernel void gravity(global const float4 *pos, global float4 *acc, local float4 *tile, int n, float G, float softening) {
    int i = 4 * get_global_id(0), lane = get_local_id(0), width = get_local_size(0);
    Four p = four_from(pos, i, n), a = {(float4)(0), (float4)(0), (float4)(0)};
    for (int first = 0; first < n; first += width) {
        tile[lane] = pos[min(first + lane, n - 1)];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < min(width, n - first); j++) {
            float4 other = tile[j], dx = other.x - p.x, dy = other.y - p.y, dz = other.z - p.z;
            float4 r2 = softening * softening + dx * dx + dy * dy + dz * dz;
            float4 inverse = r2 > 0 ? native_rsqrt(r2) : 0; // a body does not pull itself
            float4 pull = other.w * inverse * inverse * inverse;
            a.x += dx * pull, a.y += dy * pull, a.z += dz * pull;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n) acc[i] = G * (float4)(a.x.s0, a.y.s0, a.z.s0, 0);
    if (i + 1 < n) acc[i + 1] = G * (float4)(a.x.s1, a.y.s1, a.z.s1, 0);
    if (i + 2 < n) acc[i + 2] = G * (float4)(a.x.s2, a.y.s2, a.z.s2, 0);
    if (i + 3 < n) acc[i + 3] = G * (float4)(a.x.s3, a.y.s3, a.z.s3, 0);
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

// A Plummer sphere of unit mass and energy -1/4, drawn as Aarseth, Hénon and Wielen (1974) describe.
kernel void sphere(global float4 *pos, global float4 *vel, global uchar4 *color, int n, ulong seed, float G) {
    const float scale = 3 * M_PI_F / 16;
    int i = get_global_id(0), draw = 3;
    float4 u = random_uniform(seed, i, 0, 0), q;
    float r = scale * rsqrt(pow(0.999f * u.x, -2 / 3.0f) - 1);
    do q = random_uniform(seed, i, 0, draw++); // q.x is the speed, as a share of that of escape
    while (0.1f * q.y > q.x * q.x * pow(1 - q.x * q.x, 3.5f));
    pos[i] = (float4)(r * random_direction(seed, i, 0, 1), 1.0f / n);
    vel[i] = (float4)(q.x * sqrt(2 * G * rsqrt(r * r + scale * scale)) * random_direction(seed, i, 0, 2), 0);
    float3 tint = mix((float3)(1, 0.66f, 0.38f), (float3)(0.55f, 0.72f, 1), u.y * u.y * u.y);
    color[i] = convert_uchar4_sat((float4)(tint, 0.2f + 0.8f * u.w * u.w * u.w) * 255);
}
