// Inputs for long-blocks.toml, and checks that need no second sort or scan.

#include "tandem/random.h"

// Of the random bits, only those in `kept` are used, so few of them make many keys equal.
ulong key_at(uint i, uint step, uint kept) {
    uint4 bits = random_bits(0, i, step, 0) & kept;
    return upsample(bits.y, bits.x);
}

kernel void start(global uint *keys, global uint *values, global ulong *long_keys, global uint2 *long_values, global uint *terms,
                  global float *real_terms, global uint *survivors, uint step, uint kept) {
    uint i = get_global_id(0);
    long_keys[i] = key_at(i, step, kept);
    keys[i] = long_keys[i];
    values[i] = i;
    long_values[i] = (uint2)(i, ~i);
    terms[i] = keys[i] % 32;
    real_terms[i] = terms[i];
    survivors[i] = i;
}

bool in_order(ulong key, uint index, ulong next_key, uint next_index) { return key < next_key || (key == next_key && index < next_index); }

// Pairs of a key and its first index that strictly ascend are all different, so none is missing.
kernel void judge(global const uint *keys, global const uint *values, global const ulong *long_keys, global const uint2 *long_values,
                  global const uint *terms, global const uint *sums, global const ulong *long_sums, global const ulong *total,
                  global int *wrong, uint n, uint step, uint kept) {
    uint i = get_global_id(0), next = i + 1;
    bool right = values[i] < n && keys[i] == (uint)key_at(values[i], step, kept);
    right &= long_values[i].x < n && long_values[i].y == ~long_values[i].x && long_keys[i] == key_at(long_values[i].x, step, kept);
    if (next < n) {
        right &= in_order(keys[i], values[i], keys[next], values[next]);
        right &= in_order(long_keys[i], long_values[i].x, long_keys[next], long_values[next].x);
    }
    right &= sums[0] == 0 && sums[next] == sums[i] + terms[i] && long_sums[i] == sums[next] && *total == sums[n];
    wrong[i] += !right;
}

// The sorted values are each index once, so they fill as many bins evenly.
kernel void judge_bins(global const uint *terms, global const ulong *total, global const uint *counts, global const float *weighted,
                       global const uint *once_each, global const uint *survivors, global const uint *alive, global int *wrong, uint n) {
    uint i = get_global_id(0), next = i + 1;
    bool right = once_each[i] == 1;
    if (i < 32) right &= weighted[i] == (float)((ulong)counts[i] * i);
    if (i == 0) {
        ulong count = 0, sum = 0;
        for (ulong term = 0; term < 32; term++) {
            count += counts[term];
            sum += counts[term] * term;
        }
        right &= count == n && sum == *total && *alive == n - counts[0];
    }
    right &= survivors[i] < n && (terms[survivors[i]] != 0) == (i < *alive);
    if (next < n && next != *alive) right &= survivors[i] < survivors[next];
    wrong[i] += !right;
}
