// One round of a stable radix sort, by the digit of DIGITS values at `shift`. KEY is the unsigned
// type of a key's size. A group of GROUP items has one tile of the keys, RUN neighbours to an item.

#define GROUPED __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define SIGN ((KEY)1 << (8 * sizeof(KEY) - 1))
#define ROW (GROUP + 2) // padded, so that items that each walk a row use different memory banks

// Signed and floating-point keys are mapped to unsigned ones in the same order.
uint digit(KEY key, int shift, uint mask) {
#if REAL
    key ^= key & SIGN ? ~(KEY)0 : SIGN;
#elif SIGNED
    key ^= SIGN;
#endif
    return (uint)(key >> shift) & mask;
}

// Leaves in ranks[d * ROW + item] how many keys of digit d the earlier items have, and the tile's at item GROUP.
void rank_tile(global const KEY *keys, local ushort *ranks, uint count, int shift, uint mask) {
    uint item = get_local_id(0), first = get_global_id(0) * RUN;
    for (int d = 0; d < DIGITS; d++) ranks[d * ROW + item] = 0;
    for (uint i = first, end = min(first + RUN, count); i < end; i++) ranks[digit(keys[i], shift, mask) * ROW + item]++;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int d = item; d < DIGITS; d += GROUP) {
        ushort sum = 0;
        for (int k = 0; k < GROUP; k++) {
            ushort own = ranks[d * ROW + k];
            ranks[d * ROW + k] = sum;
            sum += own;
        }
        ranks[d * ROW + GROUP] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Tallies are by digit and then by tile, so that their running sums are where the keys go.
kernel GROUPED void tally(global const KEY *keys, global uint *tallies, uint count, int shift, uint mask) {
    local ushort ranks[DIGITS * ROW];
    rank_tile(keys, ranks, count, shift, mask);
    for (int d = get_local_id(0); d < DIGITS; d += GROUP) tallies[d * get_num_groups(0) + get_group_id(0)] = ranks[d * ROW + GROUP];
}

// order follows the keys with the index that each had before the first round.
kernel GROUPED void scatter(global const KEY *keys, global KEY *next_keys, global const uint *order, global uint *next_order,
                            global const uint *tallies, uint count, int shift, uint mask, int ordered) {
    local ushort ranks[DIGITS * ROW];
    rank_tile(keys, ranks, count, shift, mask);
    for (uint i = get_global_id(0) * RUN, end = min(i + RUN, count); i < end; i++) {
        KEY key = keys[i];
        uint d = digit(key, shift, mask), to = tallies[d * get_num_groups(0) + get_group_id(0)] + ranks[d * ROW + get_local_id(0)]++;
        next_keys[to] = key;
        if (ordered) next_order[to] = shift == 0 ? i : order[i];
    }
}
