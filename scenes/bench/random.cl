// Random inputs for the benchmarks of sort, scan, reduce and histogram.

#include "tandem/random.h"

// Each work-item writes four keys, which is what one draw gives.
kernel void random_keys(global uint *keys, uint n, uint step) {
    uint i = get_global_id(0);
    uint4 bits = random_bits(0, i, step, 0);
    if (4 * i + 4 <= n) {
        ((global uint4 *)keys)[i] = bits;
        return;
    }
    for (uint k = 4 * i; k < n; k++, bits = bits.yzwx) keys[k] = bits.x;
}

kernel void random_flags(global uint *flags) { flags[get_global_id(0)] = random_bits(0, get_global_id(0), 0, 0).x & 1; }

kernel void random_terms(global float *terms) { terms[get_global_id(0)] = random_uniform(0, get_global_id(0), 0, 0).x; }
