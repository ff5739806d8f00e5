// The order of a compaction: first the elements that are kept, and then the others. KEEP is the unsigned type of the flags' size.

// Writes 1 for each element that is kept, and one more 0. A scan then makes these the numbers kept before each, and in all.
kernel void mark(global const KEEP *keep, global uint *before, uint length) {
    uint i = get_global_id(0);
    // With REAL the sign is shifted out, since -0 is 0.
    if (i <= length) before[i] = i < length && (KEEP)(keep[i] << REAL) != 0;
}

kernel void arrange(global const uint *before, global uint *order, global COUNT *count, uint length) {
    uint i = get_global_id(0);
    if (i >= length) return;
    uint kept = before[length];
    bool is_kept = before[i + 1] > before[i];
    order[is_kept ? before[i] : kept + (i - before[i])] = i;
    if (i == 0) *count = kept;
}
