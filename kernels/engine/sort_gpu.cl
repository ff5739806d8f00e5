// One round of a stable radix sort on a GPU, by the digit of DIGITS values at `shift`. A tile has RUN
// keys for each item of a group, and a group has an item for each value of a digit. A span is `span` tiles.

#define SUM uint
#define PLUS(a, b) ((a) + (b))

#include "sort.h"
#include "warp.h"

#define TILE (GROUP * RUN)

// Reads the keys of a tile at first, first + stride and so on. The last tile is filled up with keys that stay at its end.
void load_keys(KEY *own, global const KEY *tile, uint length, uint first, uint stride) {
    tile += first;
    if (length == TILE) {
#pragma unroll
        for (uint k = 0; k < RUN; k++) own[k] = tile[k * stride];
    } else {
#pragma unroll
        for (uint k = 0; k < RUN; k++) own[k] = first + k * stride < length ? tile[k * stride] : LAST_KEY;
    }
}

// Each group counts the digits of a span. tile_tallies gets, by tile and then by digit, the counts of the span's
// earlier tiles. span_tallies is by digit and then by span, so that its running sums are where the keys go.
kernel GROUPED void tally(global const KEY *keys, global uint *tile_tallies, global uint *span_tallies, uint count, uint span, int shift, uint mask) {
    local uint counts[GROUP];
    uint item = get_local_id(0), group = get_group_id(0);
    counts[item] = 0;
    for (uint tile = group * span; tile < (group + 1) * span && tile * TILE < count; tile++) {
        KEY own[RUN];
        load_keys(own, keys + tile * TILE, min(count - tile * TILE, (uint)TILE), item, GROUP);
        if (item < DIGITS) tile_tallies[tile * DIGITS + item] = counts[item];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (uint k = 0; k < RUN; k++) atomic_inc(counts + digit(own[k], shift, mask));
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item < DIGITS) span_tallies[item * get_num_groups(0) + group] = counts[item];
}

// What a warp knows of each digit: how many keys have it so far, and which items have it now.
typedef struct {
    uint counts[DIGITS];
#ifndef HARDWARE_WARPS
    uint lanes[DIGITS];
#endif
} Digits;

void set_count(local Digits *digits, uint d, uint count) {
    digits->counts[d] = count;
#ifndef HARDWARE_WARPS
    digits->lanes[d] = 0;
#endif
}

// A bit for each item of the warp that has the digit d.
uint lanes_with(local Digits *digits, uint d) {
#ifdef HARDWARE_WARPS
    uint lanes = ~0u;
#pragma unroll
    for (uint bit = 1; bit < DIGITS; bit *= 2) {
        uint alike;
        asm volatile("{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, -1; @!set not.b32 %0, %0; }" : "=r"(alike) : "r"(d & bit));
        lanes &= alike;
    }
    return lanes;
#else
    atomic_or(digits->lanes + d, 1u << get_local_id(0) % WARP);
    warp_barrier();
    return digits->lanes[d];
#endif
}

// Counts a key of each item of the warp, and returns how many with its digit came before this item's.
uint count_in_warp(local Digits *digits, uint d) {
    uint lane = get_local_id(0) % WARP, lanes = lanes_with(digits, d);
    uint rank = digits->counts[d] + popcount(lanes & ((1u << lane) - 1));
    warp_barrier();
    bool is_last = lanes >> lane == 1;
    if (is_last) set_count(digits, d, rank + 1);
    warp_barrier();
    return rank;
}

// Turns each warp's counts into the places at which its keys start in the sorted tile. Returns where the item's digit starts.
uint place_digits(local Digits *warps, local uint *space) {
    uint d = get_local_id(0), in_tile = 0, all;
    if (d < DIGITS)
        for (uint w = 0; w < WARPS; w++) in_tile += warps[w].counts[d];
    uint start = sum_before(space, in_tile, &all);
    if (d < DIGITS) {
        for (uint w = 0, place = start; w < WARPS; w++) {
            uint in_warp = warps[w].counts[d];
            warps[w].counts[d] = place;
            place += in_warp;
        }
    }
    return start;
}

void bring_to_cache(global const void *address) {
#ifdef HARDWARE_WARPS
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

// Each group sorts a tile in local memory, so that the keys of one digit leave it side by side.
// With has_words, a word moves with each key. With numbering too, that is the key's index.
kernel GROUPED void scatter(global const KEY *keys, global KEY *next_keys, global const uint *words, global uint *next_words,
                            global const uint *tile_tallies, global const uint *span_tallies, uint count, uint span, uint spans,
                            int shift, uint mask, int has_words, int numbering) {
    local union {
        Digits warps[WARPS];
        KEY keys[PADDED(TILE)];
        uint words[PADDED(TILE)];
    } shared;
    local uint space[GROUP];
    local uchar sorted_digits[TILE];
    local uint moves[DIGITS]; // A key goes to its place in the sorted tile plus this.
    uint item = get_local_id(0), tile = get_group_id(0), start = tile * TILE, length = min(count - start, (uint)TILE);
    uint first = item / WARP * WARP * RUN + item % WARP; // A warp has a run of the keys, and takes WARP of them at a time.
    local Digits *digits = shared.warps + item / WARP;

    KEY own[RUN];
    load_keys(own, keys + start, length, first, WARP);
    uint destination = item < DIGITS ? span_tallies[item * spans + tile / span] + tile_tallies[tile * DIGITS + item] : 0;
    // A digit's keys start partway through a line of the cache, and writing part of a line is slow unless the line is there.
    bring_to_cache(next_keys + destination);
    if (has_words) bring_to_cache(next_words + destination);

    for (uint d = item % WARP; d < DIGITS; d += WARP) set_count(digits, d, 0);
    warp_barrier();
    uint places[RUN];
#pragma unroll
    for (uint k = 0; k < RUN; k++) places[k] = count_in_warp(digits, digit(own[k], shift, mask));
    barrier(CLK_LOCAL_MEM_FENCE);
    uint digit_start = place_digits(shared.warps, space);
    if (item < DIGITS) moves[item] = destination - digit_start;
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint k = 0; k < RUN; k++) places[k] += digits->counts[digit(own[k], shift, mask)];
    barrier(CLK_LOCAL_MEM_FENCE);

#pragma unroll
    for (uint k = 0; k < RUN; k++) shared.keys[PADDED(places[k])] = own[k];
    // The words are read now, so that they arrive while the keys are written.
    uint own_words[RUN];
#pragma unroll
    for (uint k = 0; k < RUN; k++) {
        uint i = first + k * WARP;
        own_words[k] = has_words && !numbering && i < length ? (words + start + first)[k * WARP] : start + i;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    // Unrolled in full, this loop and the last would take so many registers that only one group ran on each of a GPU's units.
#pragma unroll 4
    for (uint k = 0; k < RUN; k++) {
        uint i = k * GROUP + item;
        KEY key = shared.keys[k * PADDED(GROUP) + PADDED(item)];
        uint d = digit(key, shift, mask), to = moves[d] + i;
        sorted_digits[i] = d;
        if (i < length) next_keys[to] = key;
    }
    if (!has_words) return;

    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (uint k = 0; k < RUN; k++) shared.words[PADDED(places[k])] = own_words[k];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 4
    for (uint k = 0; k < RUN; k++) {
        uint i = k * GROUP + item, to = moves[sorted_digits[i]] + i;
        uint word = shared.words[k * PADDED(GROUP) + PADDED(item)];
        if (i < length) next_words[to] = word;
    }
}
