// Says which bin of a histogram a value is in.
//
// The edges are those of NumPy: computed in doubles, and rounded to the format EDGE. A table holds their ordinals. But a
// value's place among the bins is first estimated in the type GUESS, and only one that is very near an edge is looked up.

#pragma once

#include "soft_float.h"
#include "summary.h"

#define EDGE_FORMAT JOIN(FORMAT_, EDGE)
#define GUESS4 JOIN(GUESS, 4)
#define NO_BIN UINT_MAX

Soft soft_value(SUM v) { return normalised(JOIN(split_, SUM)(v)); }

Soft as_in_doubles(Soft x) { return rounded(x, FORMAT_double); }

// Edge i, in the steps of numpy.linspace.
Soft edge_at(Soft low, Soft high, uint i, uint bins) {
    if (i == bins) return high;
    Soft width = as_in_doubles(soft_sum(high, negated(low)));
    Soft step = as_in_doubles(soft_quotient(width, bins));
    return as_in_doubles(soft_sum(as_in_doubles(soft_product(step, i)), low));
}

// A ruler is what the estimate needs: x is the first edge, and y the bins in a unit. z bounds the estimate's error, in bins.
GUESS4 ruler_for(Soft low, Soft high, uint bins) {
    GUESS first = JOIN(GUESS, _of)(low), last = JOIN(GUESS, _of)(high), scale = bins / (last - first);
    int2 guess = JOIN(FORMAT_, GUESS), edge = EDGE_FORMAT;
    GUESS guess_rounding = ldexp((GUESS)1, -guess.x), edge_rounding = ldexp((GUESS)1, -edge.x);
    // The range, the value and the edge are each rounded once, and a device may take subnormal numbers for zero.
    GUESS misplaced = fmax(fabs(first), fabs(last)) * (3 * guess_rounding + edge_rounding) + ldexp((GUESS)4, edge.x + edge.y);
    // The scale and the estimate take two operations each, of which the division may be off by five roundings. is_sure takes two.
    GUESS error = misplaced * scale + 12 * guess_rounding * bins;
    return (GUESS4)(first, scale, isnormal(scale) ? error : INFINITY, 0);
}

// The estimate. Bin i reaches from place i to place i + 1.
GUESS place_of(SUM v, GUESS4 ruler) { return ((GUESS)v - ruler.x) * ruler.y; }

// In a sum with ROUNDER a number is rounded to a whole one, which then stands in the lowest bits. That is
// faster than a conversion on a GPU, and than rint on PoCL.
#define ROUNDER (GUESS)(sizeof(GUESS) == 4 ? 0x1.8p23f : 0x1.8p52f)
#define LOW_BITS(x) JOIN(LOW_BITS_, GUESS)(x)
#define LOW_BITS_float(x) as_uint(x)
#define LOW_BITS_double(x) (uint)as_ulong(x)

// Writes the bin of a place, and says whether it is far enough from the edges to be sure.
// The bin of a NaN, and of a place outside the range, is no less than `bins`.
bool is_sure(GUESS place, GUESS4 ruler, uint bins, uint *bin) {
    GUESS from_centre = fmin(fmax(place - 0.5f, (GUESS)-1), (GUESS)bins), nearest = from_centre + ROUNDER;
    *bin = LOW_BITS(nearest) - LOW_BITS(ROUNDER);
    // The data's own range has all of it, even if another kernel has rounded a length in another way.
    if (OWN_RANGE && *bin >= bins) return false;
    return fabs(from_centre - (nearest - ROUNDER)) < 0.5f - ruler.z;
}

// Finds the bin of any value in the table, or NO_BIN.
uint look_up(SUM v, GUESS4 ruler, global const long *edges, uint bins) {
#if REAL
    if (!isfinite(v)) return NO_BIN;
#endif
    long key = ordinal(soft_value(v), EDGE_FORMAT);
    if (!OWN_RANGE && (key < edges[0] || key > edges[bins])) return NO_BIN;
    uint nearest = min(convert_uint_sat_rte(place_of(v, ruler)), bins);
    uint first = max(nearest, 1u) - 1, end = min(nearest + 1, bins);
    if (key < edges[first]) first = 0;
    if (key >= edges[end]) end = bins;
    while (end - first > 1) {
        uint middle = (first + end) / 2;
        if (key >= edges[middle]) first = middle;
        else end = middle;
    }
    return first;
}
