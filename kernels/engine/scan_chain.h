// Lets the groups of a scan pass their sums to each other while they run, so that the input is read only once.
// It needs a device on which a group that has started goes on while others wait, and which stores 64 bits at once.
//
// The sums form a tree with GROUP branches to a node: level 0 has those of the tiles, level 1 those of GROUP
// tiles each, and so on. A tile adds up the earlier siblings of each of its ancestors. So the order of the
// additions does not depend on timing, as it would if a tile took whichever running sum was ready.
//
// chain starts as zeros. Its first word counts the groups that have started, and the levels follow.

#pragma once

#include "warp.h"

// Each 32 bits of a sum are stored in one word with the flag that says they are there, which needs no fence.
#define WORDS (sizeof(SUM) / 4)
#define READY (1UL << 32)

typedef union {
    SUM value;
    uint words[WORDS];
} Bits;

void publish(volatile global ulong *node, SUM sum) {
    Bits bits = {sum};
    for (uint k = 0; k < WORDS; k++) node[k] = READY | bits.words[k];
}

SUM wait_for(volatile global ulong *node) {
    Bits bits;
    for (uint k = 0; k < WORDS; k++) {
        ulong word = node[k];
        while (word < READY) word = node[k];
        bits.words[k] = (uint)word;
    }
    return bits.value;
}

// Tiles are handed out in the order in which the groups start, so none waits for a group that has not.
uint take_tile(global ulong *chain, local uint *taken) {
    if (get_local_id(0) == 0) *taken = atomic_inc((global uint *)chain);
    barrier(CLK_LOCAL_MEM_FENCE);
    return *taken;
}

// Publishes the tile's sum, and returns that of all the earlier tiles.
SUM sum_of_earlier_tiles(volatile global ulong *chain, local SUM *space, uint tile, SUM own) {
    uint item = get_local_id(0), node = tile, nodes = get_num_groups(0);
    volatile global ulong *level = chain + 1;
    bool completes = true; // The tile is the last one under the node, and so the one to publish it.
    SUM earlier = 0;
    for (int depth = 0; depth < LEVELS; depth++) {
        uint siblings = node % GROUP;
        if (completes && item == 0) publish(level + node * WORDS, own);
        barrier(CLK_LOCAL_MEM_FENCE);
        SUM sum;
        sum_before(space, item < siblings ? wait_for(level + (node - siblings + item) * WORDS) : 0, &sum);
        earlier = PLUS(sum, earlier);
        own = PLUS(sum, own);
        completes = completes && siblings == GROUP - 1;
        level += nodes * WORDS;
        node /= GROUP;
        nodes = (nodes + GROUP - 1) / GROUP;
    }
    return earlier;
}
