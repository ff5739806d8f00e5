// A ball of the young universe, of mass 1 and radius 1, and its motion by kick-drift-kick leapfrog.

#include "tandem/random.h"

// Random plane waves, each a direction times a wave number, and a phase. There are more of the short ones.
kernel void ripple(global float4 *waves, ulong seed) {
    int k = get_global_id(0);
    float4 u = random_uniform(seed, k, 0, 0);
    float number = 5 * pow(16.0f, sqrt((k + u.x) / get_global_size(0)));
    waves[k] = (float4)(number * random_direction(seed, k, 0, 1), 2 * M_PI_F * u.y);
}

// Matter lies evenly, by a sequence that leaves no clumps, and flies apart by Hubble's law. The waves
// have shifted it, and go on shifting it as gravity would: Zel'dovich's approximation.
kernel void big_bang(global float4 *pos, global float4 *vel, global const float4 *waves, int wave_count, int n, float G, float expansion, float ripples) {
    uint i = get_global_id(0);
    float2 u = convert_float2(i * (uint2)(3242174889u, 2447445414u)) * 0x1p-31f; // steps of 1 / 1.3247 and its square
    float z = u.x - 1;
    float3 p = cbrt((i + 0.5f) / n) * (float3)(sqrt(1 - z * z) * (float2)(cospi(u.y), sinpi(u.y)), z), shift = 0;
    for (int k = 0; k < wave_count; k++) {
        float3 wave = waves[k].xyz;
        shift += wave / dot(wave, wave) * native_sin(dot(wave, p) + waves[k].w);
    }
    shift *= ripples * sqrt(2.0f / wave_count);
    pos[i] = (float4)(p + shift, 1.0f / n);
    vel[i] = (float4)(sqrt(2 * G) * (expansion * (p + shift) + shift), 0);
}

kernel void kick(global float4 *vel, global const float4 *acc, float dt) {
    size_t i = get_global_id(0);
    vel[i].xyz += acc[i].xyz * (dt / 2);
}

kernel void drift(global float4 *pos, global const float4 *vel, float dt) {
    size_t i = get_global_id(0);
    pos[i].xyz += vel[i].xyz * dt;
}

kernel void measure(global const float4 *pos, global const float4 *vel, global const float4 *acc, global float *energies) {
    size_t i = get_global_id(0);
    energies[i] = pos[i].w * (dot(vel[i].xyz, vel[i].xyz) + acc[i].w) / 2;
}

// Blue in the voids, and through violet to gold in the galaxies.
kernel void paint(global const float *crowding, global uchar4 *color) {
    size_t i = get_global_id(0);
    float level = native_log10(crowding[i] + 1);
    float3 tint = mix((float3)(0.22f, 0.42f, 1), (float3)(0.72f, 0.42f, 0.85f), smoothstep(1.0f, 1.9f, level));
    tint = mix(tint, (float3)(1, 0.76f, 0.42f), smoothstep(1.7f, 2.7f, level));
    color[i] = convert_uchar4_sat(255 * (float4)(tint, 1));
}
