// Sums up a buffer or an image on a CPU. Each work-item takes a run of the elements, which a core reads fastest, and leaves one part.

#include "summary.h"

kernel void summarise(SOURCE source, global SUM4 *parts, ulong first, ulong count, int component, int counts) {
    ulong item = get_global_id(0), items = get_global_size(0);
    ulong share = (count + items - 1) / items, end = min(count, (item + 1) * share);
    Tree tree;
    tree.blocks = 0;
    for (ulong i = item * share; i < end; i += BLOCK) {
        SUM4 v[BLOCK];
        ulong at = first + i;
        if (i + BLOCK <= end && counts == 0) { // Most blocks need no test of each value.
#pragma unroll
            for (int k = 0; k < BLOCK; k++) v[k] = is_marked(source, at + k) ? NOTHING : of_value(value_of(source, at + k, component, component < 0), 0);
        } else {
            for (int k = 0; k < BLOCK; k++)
                v[k] = i + k < end && !is_marked(source, at + k) ? of_value(value_of(source, at + k, component, component < 0), counts) : NOTHING;
        }
        add_block(&tree, of_block(v));
    }
    parts[item] = total(&tree);
}

kernel void merge(global const SUM4 *parts, uint first, uint count, global SUM4 *out, uint at) {
    uint item = get_global_id(0), items = get_global_size(0);
    Tree tree;
    tree.blocks = 0;
    for (uint i = item; i < count; i += BLOCK * items) {
        SUM4 v[BLOCK];
        for (int k = 0; k < BLOCK; k++) v[k] = i + k * items < count ? parts[first + i + k * items] : NOTHING;
        add_block(&tree, ALL_OF(v));
    }
    out[at + item] = total(&tree);
}
