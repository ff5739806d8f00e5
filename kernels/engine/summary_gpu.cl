// Sums up a buffer or an image on a GPU. Each group takes tiles of RUN elements for each of its GROUP items, and
// leaves one part. Then one group merges the parts. LENGTH says that the values are the lengths of vectors.

#include "summary.h"

#define GROUPED __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define TILE (GROUP * RUN)

// Joins the sums of all items, for the first one.
SUM4 of_group(local SUM4 *sums, SUM4 own) {
    uint item = get_local_id(0);
    sums[item] = own;
    for (uint reach = GROUP / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < reach) {
            own = both(own, sums[item + reach]);
            sums[item] = own;
        }
    }
    return own;
}

// Sums up the item's share of a tile that has so many elements. All are read before any is looked
// at, and with no branch, so that the reads overlap.
SUM4 of_run(SOURCE source, ulong start, uint length, int component, int counts) {
    uint item = get_local_id(0);
    SUM values[RUN];
#pragma unroll
    for (uint k = 0; k < RUN; k++) values[k] = value_of(source, start + min(k * GROUP + item, length - 1), component, LENGTH);
    SUM4 blocks[RUN / BLOCK];
#pragma unroll
    for (uint b = 0; b < RUN / BLOCK; b++) {
        SUM4 v[BLOCK];
#pragma unroll
        for (uint k = 0; k < BLOCK; k++) {
            uint i = (b * BLOCK + k) * GROUP + item;
            v[k] = i < length && !is_marked(source, start + i) ? of_value(values[b * BLOCK + k], counts) : NOTHING;
        }
        blocks[b] = of_block(v);
    }
#pragma unroll
    for (uint reach = RUN / BLOCK / 2; reach > 0; reach /= 2)
#pragma unroll
        for (uint b = 0; b < reach; b++) blocks[b] = both(blocks[b], blocks[b + reach]);
    return blocks[0];
}

kernel GROUPED void summarise(SOURCE source, global SUM4 *parts, ulong first, ulong count, int component, int counts) {
    local SUM4 sums[GROUP];
    Tree tree;
    tree.blocks = 0;
    for (ulong start = get_group_id(0) * (ulong)TILE; start < count; start += get_num_groups(0) * (ulong)TILE) {
        uint length = min(count - start, (ulong)TILE);
        add_block(&tree, of_run(source, first + start, length, component, counts));
    }
    SUM4 sum = of_group(sums, total(&tree));
    if (get_local_id(0) == 0) parts[get_group_id(0)] = sum;
}

kernel GROUPED void merge(global const SUM4 *parts, uint part_count, global SUM4 *out) {
    local SUM4 sums[GROUP];
    Tree tree;
    tree.blocks = 0;
    for (uint i = get_local_id(0); i < part_count; i += BLOCK * GROUP) {
        SUM4 v[BLOCK];
#pragma unroll
        for (uint k = 0; k < BLOCK; k++) v[k] = i + k * GROUP < part_count ? parts[i + k * GROUP] : NOTHING;
        add_block(&tree, ALL_OF(v));
    }
    SUM4 sum = of_group(sums, total(&tree));
    if (get_local_id(0) == 0) *out = sum;
}
