// The arithmetic that sums up a buffer or an image in a vector of four SUM, as summary.go describes.
// Sums are pairwise and use no atomics, so that they are the same on every run.
// SCALAR and WIDTH describe an element; IMAGE is 2 or 3 for an image.

#pragma once

#include "common.h"

#define SUM4 JOIN(SUM, 4)
#define LANES (WIDTH == 3 ? 4 : WIDTH)
#define BLOCK 8

#if defined(SUM_long)
#define NOTHING (SUM4)(0, 0, LONG_MAX, LONG_MIN)
#elif defined(SUM_ulong)
#define NOTHING (SUM4)(0, 0, ULONG_MAX, 0)
#elif SQUARES
#define NOTHING (SUM4)(0)
#else
#define NOTHING (SUM4)(0, 0, INFINITY, -INFINITY)
#endif

#ifdef IMAGE
#define SOURCE read_only JOIN(JOIN(image, IMAGE), d_t)
SUM lane(SOURCE source, ulong i, int c) {
    ulong w = get_image_width(source), h = get_image_height(source);
    int4 at = (int4)((int)(i % w), (int)(i / w % h), (int)(i / w / h), 0);
#if IMAGE == 2
    SUM4 pixel = JOIN(convert_, SUM4)(READ(source, exact, at.xy));
#else
    SUM4 pixel = JOIN(convert_, SUM4)(READ(source, exact, at));
#endif
    return c == 0 ? pixel.x : c == 1 ? pixel.y : c == 2 ? pixel.z : pixel.w;
}
#elif defined(SCALAR_half)
#define SOURCE global const half *
SUM lane(SOURCE source, ulong i, int c) { return vload_half(i * LANES + c, source); }
#else
#define SOURCE global const SCALAR *
SUM lane(SOURCE source, ulong i, int c) { return source[i * LANES + c]; }
#endif

#if REAL
#define AXES (WIDTH == 4 ? 3 : WIDTH) // The length of a vector of four leaves out w.

SUM scaled_squares(SOURCE source, ulong i, SUM scale) {
    SUM squares = 0;
    for (int c = 0; c < AXES; c++) {
        SUM v = lane(source, i, c) * scale;
        squares += v * v;
    }
    return squares;
}

SUM scaled_length(SOURCE source, ulong i, bool large) {
    return sqrt(scaled_squares(source, i, large ? SHRINK : GROW)) * (large ? GROW : SHRINK);
}

SUM length_of(SOURCE source, ulong i) {
    SUM squares = scaled_squares(source, i, 1);
    return squares >= SMALL * SMALL && squares <= LARGE * LARGE ? sqrt(squares) : scaled_length(source, i, squares > 1);
}

SUM value_of(SOURCE source, ulong i, int component, bool is_length) { return is_length ? length_of(source, i) : lane(source, i, component); }

// counts: 0 for every element, 1 for the finite ones, 2 for those above zero too.
// The value is taken to be of ordinary size, until of_block finds that it is not.
SUM4 of_value(SUM v, int counts) {
    if (counts > 0 && (!isfinite(v) || (counts > 1 && v <= 0))) return NOTHING;
    return SQUARES ? (SUM4)(v * v, 0, 0, v) : (SUM4)(v, 0, v, v);
}

#if SQUARES
SUM4 both(SUM4 a, SUM4 b) { return a + b; }

// Small values do not count beside an ordinary one, so one is enough.
bool is_ordinary(SUM4 block) { return block.x >= SMALL * SMALL && block.x <= LARGE * LARGE; }

SUM4 by_magnitude(SUM4 element) {
    SUM v = fabs(element.w);
    if (v > LARGE) return (SUM4)(0, (v * SHRINK) * (v * SHRINK), 0, 0);
    if (v < SMALL) return (SUM4)(0, 0, (v * GROW) * (v * GROW), 0);
    return element;
}
#else
// A NaN wins both comparisons, so that it shows in the result.
SUM4 both(SUM4 a, SUM4 b) {
    return (SUM4)(a.xy + b.xy, a.z < b.z || a.z != a.z ? a.z : b.z, a.w > b.w || a.w != a.w ? a.w : b.w);
}

bool is_ordinary(SUM4 block) { return block.z >= -LARGE && block.w <= LARGE; }

SUM4 by_magnitude(SUM4 element) { return fabs(element.x) > LARGE ? (SUM4)(0, element.x * SHRINK, element.zw) : element; }
#endif
#else
SUM value_of(SOURCE source, ulong i, int component, bool is_length) { return lane(source, i, component); }

SUM4 of_value(SUM v, int counts) {
    if (counts > 1 && v <= 0) return NOTHING;
#ifdef SUM_long
    return (SUM4)(v, v >> 63, v, v); // On Mesa's rusticl, v < 0 is false for a long that was an int.
#else
    return (SUM4)(v, 0, v, v);
#endif
}

SUM4 both(SUM4 a, SUM4 b) {
    ulong low = (ulong)a.x + (ulong)b.x;
    return (SUM4)((SUM)low, a.y + b.y + (low < (ulong)a.x), min(a.z, b.z), max(a.w, b.w));
}
#endif

#define ALL_OF(v) both(both(both(v[0], v[1]), both(v[2], v[3])), both(both(v[4], v[5]), both(v[6], v[7])))

#ifdef MARKED // see trails.cl
bool is_marked(SOURCE source, ulong i) { return lane(source, i, 3) != 0; }
#else
bool is_marked(SOURCE source, ulong i) { return false; }
#endif

// Joins what of_value gave for BLOCK values, and may change them.
SUM4 of_block(SUM4 *v) {
    SUM4 block = ALL_OF(v);
#if REAL
    if (!is_ordinary(block)) {
        for (int k = 0; k < BLOCK; k++) v[k] = by_magnitude(v[k]);
        block = ALL_OF(v);
    }
#endif
    return block;
}

// Pairwise summation of a stream: level[k] holds the sum of 2^k blocks, as in a binary counter.
typedef struct {
    SUM4 level[32];
    uint blocks;
} Tree;

void add_block(Tree *tree, SUM4 sum) {
    int k = 0;
    for (; tree->blocks >> k & 1; k++) sum = both(tree->level[k], sum);
    tree->level[k] = sum;
    tree->blocks++;
}

SUM4 total(const Tree *tree) {
    SUM4 sum = NOTHING;
    for (int k = 0; k < 32 && tree->blocks >> k; k++)
        if (tree->blocks >> k & 1) sum = both(tree->level[k], sum);
    return sum;
}
