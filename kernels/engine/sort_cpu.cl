// One round of a stable radix sort on a CPU, by the digit of DIGITS values at `shift`.
// A group of GROUP items has one tile of the keys, RUN neighbours to an item.

#include "sort.h"

#define GROUPED __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define ROW (GROUP + 2) // It has room for the tile's count.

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

// With has_words, a word moves with each key. With numbering too, that is the key's index.
kernel GROUPED void scatter(global const KEY *keys, global KEY *next_keys, global const uint *words, global uint *next_words,
                            global const uint *tallies, uint count, int shift, uint mask, int has_words, int numbering) {
    local ushort ranks[DIGITS * ROW];
    rank_tile(keys, ranks, count, shift, mask);
    for (uint i = get_global_id(0) * RUN, end = min(i + RUN, count); i < end; i++) {
        KEY key = keys[i];
        uint d = digit(key, shift, mask), to = tallies[d * get_num_groups(0) + get_group_id(0)] + ranks[d * ROW + get_local_id(0)]++;
        next_keys[to] = key;
        if (has_words) next_words[to] = numbering ? i : words[i];
    }
}
