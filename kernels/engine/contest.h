// Finds the nearest thing at each sample, in two rounds of 32-bit atomics. In the first, a
// sample's x becomes the greatest nearness; in the second, its y becomes the last thing that
// has it, counted from 1. Both rounds must be one kernel, so that they compute the same bits.

#pragma once

// Distances are not negative, so their bits are in the same order as they are.
void contest(global uint2 *sample, float distance, uint thing, int claiming) {
    volatile global uint *words = (volatile global uint *)sample;
    uint nearness = ~as_uint(distance);
    if (!claiming) {
        atomic_max(words, nearness); // with no look at it first, which would be a data race
    } else if (nearness == words[0]) {
        atomic_max(words + 1, thing + 1);
    }
}

float winning_distance(uint2 sample) { return sample.y ? as_float(~sample.x) : INFINITY; }
