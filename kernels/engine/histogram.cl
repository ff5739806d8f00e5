// A histogram in three kernels: prepare places the edges and empties the sums, tally adds the values to them, and
// conclude rounds them. The values are read as summary.h reads them, in the type SUM. Weights are stored as
// WEIGHT and read as TERM, and without them neither is defined.

#include "histogram_bins.h"
#include "histogram_sums.h"

#define GROUPED __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define TILE (GROUP * RUN)

#if OWN_RANGE
#define RANGE_PARAMS global const SUM4 *extremes
#elif LIVE_RANGE
#define RANGE_PARAMS uint4 range, global uint *flags, uint range_flag
#else
#define RANGE_PARAMS uint4 range
#endif

// Each work-item has one edge, and the bin above it. The range is the words of two doubles, or a summary of the values.
kernel void prepare(global long *edges, global GUESS4 *ruler, global uint *sums, uint bins, RANGE_PARAMS) {
    uint i = get_global_id(0);
    if (i > bins) return;
#if OWN_RANGE
    Soft low = as_in_doubles(soft_value(extremes->z)), high = as_in_doubles(soft_value(extremes->w));
#else
    Soft low = normalised(split_double_bits(upsample(range.y, range.x))), high = normalised(split_double_bits(upsample(range.w, range.z)));
#endif
    long first = ordinal(low, FORMAT_double), last = ordinal(high, FORMAT_double);
#if LIVE_RANGE
    const long infinity = 0x7FF0000000000000;
    if (first <= -infinity || first > last || last >= infinity) flags[range_flag] = 1;
#endif
    if (first == last) {
        low = as_in_doubles(soft_sum(low, soft(1, -1, true)));
        high = as_in_doubles(soft_sum(high, soft(1, -1, false)));
    }
    edges[i] = ordinal(edge_at(low, high, i, bins), EDGE_FORMAT);
    if (i == bins) {
        *ruler = ruler_for(low, high, bins);
        return;
    }
    for (uint word = 0; word < STRIDE; word++) sums[i * (ulong)STRIDE + word] = 0;
}

#ifndef WEIGHT
#define WEIGHT_PARAMS
#elif HALF_WEIGHTS
#define WEIGHT_PARAMS , global const half *weights
#define WEIGHT_AT(i) vload_half(i, weights)
#else
#define WEIGHT_PARAMS , global const WEIGHT *weights
#define WEIGHT_AT(i) weights[i]
#endif

// Atomics on one word of global memory take turns. So there an item counts the values that follow each other into one bin by itself.
typedef struct {
    uint bin, count;
} Streak;

void end_streak(Sums sums, Streak *streak) {
    if (streak->count > 0) add_count(sums + streak->bin * (ulong)STRIDE, streak->count);
    streak->count = 0;
}

// Adds element i to a bin.
#ifdef WEIGHT
#define ENTER(into_bin, i) add_weight(own + (into_bin) * (ulong)STRIDE, WEIGHT_AT(i))
#elif LOCAL_WORDS
#define ENTER(into_bin, i) atomic_inc(own + (into_bin) * STRIDE)
#else
#define ENTER(into_bin, i) extend_streak(own, &streak, into_bin)
void extend_streak(Sums sums, Streak *streak, uint bin) {
    if (bin != streak->bin) end_streak(sums, streak);
    streak->bin = bin;
    streak->count++;
}
#endif

// An item has RUN elements of each tile: on a CPU neighbours, and on a GPU those beside its neighbours'.
#ifdef CPU
#define ITEM_STEP RUN
#define RUN_STEP 1
#else
#define ITEM_STEP 1
#define RUN_STEP GROUP
#endif

// The groups take the tiles in turn.
kernel GROUPED void tally(SOURCE source, ulong count, int component, global const long *edges, global const GUESS4 *ruler,
                          global uint *sums, uint bins, uint groups WEIGHT_PARAMS) {
    uint item = get_local_id(0);
#if LOCAL_WORDS
    local uint own[LOCAL_WORDS];
    for (uint i = item; i < bins * STRIDE; i += GROUP) own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#else
    Sums own = sums;
#endif
    GUESS4 measure = *ruler;
    Streak streak = {0, 0};
    for (ulong start = get_group_id(0) * (ulong)TILE; start < count; start += groups * (ulong)TILE) {
        ulong first = start + item * ITEM_STEP;
        uint doubtful = 0; // This has a bit for each of the item's elements that must be looked up.
        if (count - start >= TILE) {
            SUM values[RUN]; // With no branch between them, all the reads are under way at once.
#pragma unroll
            for (uint k = 0; k < RUN; k++) values[k] = value_of(source, first + k * RUN_STEP, component, LENGTH);
#pragma unroll
            for (uint k = 0; k < RUN; k++) {
                uint bin;
                bool sure = is_sure(place_of(values[k], measure), measure, bins, &bin);
                if (sure && bin < bins) ENTER(bin, first + k * RUN_STEP);
                doubtful |= (uint)!sure << k;
            }
        } else {
            for (uint k = 0; k < RUN; k++) doubtful |= (uint)(first + k * RUN_STEP < count) << k;
        }
        while (doubtful != 0) {
            uint k = 31 - clz(doubtful);
            doubtful ^= 1u << k;
            uint bin = look_up(value_of(source, first + k * RUN_STEP, component, LENGTH), measure, edges, bins);
            if (bin != NO_BIN) ENTER(bin, first + k * RUN_STEP);
        }
    }
#if LOCAL_WORDS
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint i = item; i < bins * STRIDE; i += GROUP) hand_in(sums, i, own[i]);
#else
    end_streak(own, &streak);
#endif
}

// Each work-item has one bin.
kernel void conclude(global const uint *sums, global INTO *into, uint bins FLAG_PARAMS) {
    uint bin = get_global_id(0);
    if (bin >= bins) return;
    INTO result;
    bool fits = read_sum(sums + bin * (ulong)STRIDE, &result);
    into[bin] = result;
    MUST_FIT(fits);
}
