// Counter-based random numbers: Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11).
// There is no state: the same arguments give the same bits on every device.
//
//     float4 u = random_uniform(seed, get_global_id(0), step, 0);
//
// `index` tells work-items apart, `step` moments, and `stream` several draws of one work-item.

#ifndef TANDEM_RANDOM_H
#define TANDEM_RANDOM_H

static inline uint4 philox4x32(uint4 counter, uint2 key) {
    for (int i = 0; i < 10; i++) {
        ulong a = (ulong)0xD2511F53u * counter.x, b = (ulong)0xCD9E8D57u * counter.z;
        counter = (uint4)((uint)(b >> 32) ^ counter.y ^ key.x, (uint)b, (uint)(a >> 32) ^ counter.w ^ key.y, (uint)a);
        key += (uint2)(0x9E3779B9u, 0xBB67AE85u);
    }
    return counter;
}

// Four times 32 random bits.
static inline uint4 random_bits(ulong seed, ulong index, uint step, uint stream) {
    return philox4x32((uint4)((uint)index, (uint)(index >> 32), step, stream), (uint2)((uint)seed, (uint)(seed >> 32)));
}

// Four numbers between 0 and 1, never either end.
static inline float4 random_uniform(ulong seed, ulong index, uint step, uint stream) {
    return (convert_float4(random_bits(seed, index, step, stream) >> 9) + 0.5f) * 0x1p-23f;
}

// Four numbers of mean 0 and variance 1, by the Box-Muller transform.
static inline float4 random_normal(ulong seed, ulong index, uint step, uint stream) {
    float4 u = random_uniform(seed, index, step, stream);
    float2 radius = sqrt(-2 * log(u.xy));
    return (float4)(radius * cospi(2 * u.zw), radius * sinpi(2 * u.zw));
}

// A point on the unit sphere.
static inline float3 random_direction(ulong seed, ulong index, uint step, uint stream) {
    float4 u = random_uniform(seed, index, step, stream);
    float z = 2 * u.x - 1;
    return (float3)(sqrt(1 - z * z) * (float2)(cospi(2 * u.y), sinpi(2 * u.y)), z);
}

#endif
