// Sums up a buffer or an image on a GPU. Each group takes tiles of RUN elements for each of its GROUP items, and
// leaves one part. Then one group merges the parts of each component.
// LENGTH says that the values are the lengths of vectors.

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

#if REAL && !SQUARES
// This is both, but for a NaN, which shows only in the sum.
SUM4 both_numbers(SUM4 a, SUM4 b) { return (SUM4)(a.x + b.x, 0, fmin(a.z, b.z), fmax(a.w, b.w)); }
#else
#define both_numbers both
#endif

// Sums up the item's share of a whole tile, as if every value counted and were of ordinary size.
// With no branch between them, all the reads are under way at once.
SUM4 of_plain_run(SOURCE source, ulong first, int component) {
    SUM4 nodes[2 * RUN]; // This is a binary tree, laid out as a heap, whose leaves are the values.
#pragma unroll
    for (uint k = 0; k < RUN; k++) nodes[RUN + k] = of_value(value_of(source, first + k * GROUP, component, LENGTH), 0);
#pragma unroll
    for (uint k = RUN - 1; k > 0; k--) nodes[k] = both_numbers(nodes[2 * k], nodes[2 * k + 1]);
    return nodes[1];
}

// Whether of_plain_run was right to give this.
bool is_plain(SUM4 run, int counts) {
#if REAL
    if (!is_ordinary(run) || isnan(run.x)) return false;
#endif
    return counts < 2 || run.z > 0;
}

// Sums up the item's share of a tile that has so many elements, whatever they are.
SUM4 of_any_run(SOURCE source, ulong start, uint length, int component, int counts) {
    Tree tree;
    tree.blocks = 0;
#pragma unroll 1
    for (uint first = get_local_id(0); first < length; first += BLOCK * GROUP) {
        SUM4 v[BLOCK];
#pragma unroll
        for (uint k = 0; k < BLOCK; k++) {
            ulong i = start + min(first + k * GROUP, length - 1);
            SUM value = value_of(source, i, component, LENGTH);
            v[k] = first + k * GROUP < length && !is_marked(source, i) ? of_value(value, counts) : NOTHING;
        }
        add_block(&tree, of_block(v));
    }
    return total(&tree);
}

SUM4 of_run(SOURCE source, ulong start, uint length, int component, int counts) {
#ifndef MARKED
    if (length == TILE) {
        SUM4 run = of_plain_run(source, start + get_local_id(0), component);
        if (is_plain(run, counts)) return run;
    }
#endif
    return of_any_run(source, start, length, component, counts);
}

// Neighbouring groups take the components of the same tiles, so that all but one find them in the cache.
kernel GROUPED void summarise(SOURCE source, global SUM4 *parts, uint part_count, ulong first, ulong count, int component, uint components, int counts) {
    local SUM4 sums[GROUP];
    uint group = get_group_id(0), part = group / components, nth = group % components;
    Tree tree;
    tree.blocks = 0;
    for (ulong start = part * (ulong)TILE; start < count; start += part_count * (ulong)TILE)
        add_block(&tree, of_run(source, first + start, min(count - start, (ulong)TILE), component + nth, counts));
    SUM4 sum = of_group(sums, total(&tree));
    if (get_local_id(0) == 0) parts[nth * part_count + part] = sum;
}

kernel GROUPED void merge(global const SUM4 *parts, uint part_count, global SUM4 *out) {
    local SUM4 sums[GROUP];
    parts += get_group_id(0) * part_count;
    Tree tree;
    tree.blocks = 0;
    for (uint i = get_local_id(0); i < part_count; i += BLOCK * GROUP) {
        SUM4 v[BLOCK];
#pragma unroll
        for (uint k = 0; k < BLOCK; k++) v[k] = i + k * GROUP < part_count ? parts[i + k * GROUP] : NOTHING;
        add_block(&tree, ALL_OF(v));
    }
    SUM4 sum = of_group(sums, total(&tree));
    if (get_local_id(0) == 0) out[get_group_id(0)] = sum;
}
