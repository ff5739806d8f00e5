#include "tandem/random.h"

kernel void philox(global const uint4 *counter, global const uint2 *key, global uint4 *bits) {
    size_t i = get_global_id(0);
    bits[i] = philox4x32(counter[i], key[i]);
}

kernel void draw(global float4 *uniform, global float4 *normal, global float3 *direction, ulong seed) {
    size_t i = get_global_id(0);
    uniform[i] = random_uniform(seed, i, 0, 0);
    normal[i] = random_normal(seed, i, 0, 1);
    direction[i] = random_direction(seed, i, 1, 0);
}
