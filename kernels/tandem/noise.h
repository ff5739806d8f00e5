// Smooth noise in space: gradient noise after Perlin, with features about one unit wide. It is the
// same on every device, but for rounding. For 2D, give z a constant, or the time.
//
//     float height = noise_fractal(seed, (float3)(x, y, 0) / 50, 5);
#pragma once

static inline uint noise_mix(uint h) {
    h = (h ^ h >> 16) * 0x85EBCA6Bu;
    h = (h ^ h >> 13) * 0xC2B2AE35u;
    return h ^ h >> 16;
}

// The slope at a whole point, each component between -2/3 and 2/3.
static inline float3 noise_slope(ulong seed, uint3 corner) {
    uint h = noise_mix(noise_mix((uint)seed + 0x9E3779B9u) ^ (uint)(seed >> 32));
    h = noise_mix(noise_mix(noise_mix(h + corner.x) + corner.y) + corner.z);
    return (convert_float3((uint3)(h, h >> 10, h >> 20) & 1023) - 511.5f) / 768;
}

// The noise in w, between -1 and 1 and zero at whole points, and its exact gradient in xyz.
static inline float4 noise_gradient(ulong seed, float3 point) {
    uint3 cell = as_uint3(convert_int3_sat(floor(point)));
    float3 t = point - floor(point);
    float3 ease = t * t * t * (10 + t * (6 * t - 15)), rate = 30 * t * t * (1 - t) * (1 - t);
    float4 sum = 0;
    for (uint i = 0; i < 8; i++) {
        uint3 corner = (uint3)(i, i >> 1, i >> 2) & 1;
        float3 side = convert_float3(corner), slope = noise_slope(seed, cell + corner);
        float3 w = mix(1 - ease, ease, side), dw = (2 * side - 1) * rate;
        float height = dot(slope, t - side), weight = w.x * w.y * w.z;
        sum += (float4)(weight * slope + height * dw * w.yzx * w.zxy, weight * height);
    }
    return sum;
}

static inline float noise_value(ulong seed, float3 point) { return noise_gradient(seed, point).w; }

// A sum of octaves, each twice as fine and half as strong as the last. It is between -1 and 1.
static inline float noise_fractal(ulong seed, float3 point, int octaves) {
    float sum = 0, total = 0, strength = 1;
    for (int i = 0; i < octaves; i++, strength /= 2) {
        sum += strength * noise_value(seed + i, point / strength);
        total += strength;
    }
    return octaves > 0 ? sum / total : 0;
}

// A swirling velocity with no divergence: the curl of three noises.
static inline float3 noise_curl(ulong seed, float3 point) {
    float4 a = noise_gradient(seed, point), b = noise_gradient(seed + 1, point), c = noise_gradient(seed + 2, point);
    return (float3)(c.y - b.z, a.z - c.x, b.x - a.y);
}
