// Lets the groups of a scan pass their sums to each other while they run, so that the input is read only once.
// It needs a device on which a group that has started goes on while others wait, and which stores 64 bits at once.
//
// The sums form a tree with GROUP branches to a node: level 0 has those of the tiles, level 1 those of GROUP
// tiles each, and so on. A tile adds up the earlier siblings of each of its ancestors. So the order of the
// additions does not depend on timing, as it would if a tile took whichever running sum was ready.
//
// The first word of chain counts the groups that have started, and the levels follow. Each 32 bits of a sum are
// stored in one word with a stamp, which says that they are there and needs no fence. The stamp changes with each
// launch, so chain is never cleared. It starts as zeros, and all launches that use it must have the same layout.

#pragma once

#include "warp.h"

#define WORDS (sizeof(SUM) / 4)
#define ODD_LAUNCH (1u << 31) // This bit of the count is set in every other launch.

typedef struct {
    uint tile, stamp;
} Turn;

typedef union {
    SUM value;
    uint words[WORDS];
} Bits;

void publish(volatile global ulong *node, uint stamp, SUM sum) {
    Bits bits = {sum};
    for (uint k = 0; k < WORDS; k++) node[k] = (ulong)stamp << 32 | bits.words[k];
}

SUM wait_for(volatile global ulong *node, uint stamp) {
    Bits bits;
    for (uint k = 0; k < WORDS; k++) {
        ulong word = node[k];
        while (word >> 32 != stamp) word = node[k];
        bits.words[k] = (uint)word;
    }
    return bits.value;
}

// Tiles are handed out in the order in which the groups start, so none waits for a group that has not.
// The last group to start sets the count up for the next launch.
Turn take_turn(global ulong *chain, local uint *taken) {
    if (get_local_id(0) == 0) {
        global uint *count = (global uint *)chain;
        *taken = atomic_inc(count);
        if ((*taken & ~ODD_LAUNCH) == get_num_groups(0) - 1) atomic_xchg(count, ~*taken & ODD_LAUNCH);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    Turn turn = {*taken & ~ODD_LAUNCH, *taken & ODD_LAUNCH ? 2 : 1};
    return turn;
}

// Publishes the tile's sum, and returns that of all the earlier tiles.
SUM sum_of_earlier_tiles(volatile global ulong *chain, local SUM *space, Turn turn, SUM own) {
    uint item = get_local_id(0), node = turn.tile, nodes = get_num_groups(0);
    volatile global ulong *level = chain + 1;
    bool completes = true; // The tile is the last one under the node, and so the one to publish it.
    SUM earlier = 0;
    for (int depth = 0; depth < LEVELS; depth++) {
        uint siblings = node % GROUP;
        if (completes && item == 0) publish(level + node * WORDS, turn.stamp, own);
        barrier(CLK_LOCAL_MEM_FENCE); // Otherwise the items that wait could hold up the one that publishes.
        SUM sum;
        sum_before(space, item < siblings ? wait_for(level + (node - siblings + item) * WORDS, turn.stamp) : 0, &sum);
        earlier = PLUS(sum, earlier);
        own = PLUS(sum, own);
        completes = completes && siblings == GROUP - 1;
        level += nodes * WORDS;
        node /= GROUP;
        nodes = (nodes + GROUP - 1) / GROUP;
    }
    return earlier;
}
