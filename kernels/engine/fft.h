// What the kernels of the fft pass share. REAL is float or double, and INDEX can number all elements.
//
// The axis of a transform divides an array into slabs of length × stride elements. A transform is one or more
// sweeps of Stockham's algorithm, whose lengths multiply to that of the axis. A sweep sees a slab as interleaved
// lines. It reads a line, multiplies it by roots of unity, transforms it in fast memory, and writes it with another
// gap between its elements, so that the last sweep leaves the frequencies in order. A line is transformed by the same
// algorithm, in stages of a small radix.

#pragma once

#include "common.h"

#define COMPLEX JOIN(REAL, 2)
#define INLINED static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")

// These are the ways in which a buffer may hold an array. The last two are only for the x axis, whose slabs are rows.
#define COMPLEX_LAYOUT 0
#define REAL_LAYOUT 1
#define HALF_LAYOUT 2

INLINED COMPLEX product(COMPLEX a, COMPLEX b) { return a * b.x + (COMPLEX)(-a.y, a.x) * b.y; }

// Element i of a slab of `size` elements.
INLINED COMPLEX load(global const REAL *from, int layout, INDEX slab, INDEX size, INDEX i) {
    global const COMPLEX *pairs = (global const COMPLEX *)from;
    if (layout == COMPLEX_LAYOUT) return pairs[slab * size + i];
    if (layout == REAL_LAYOUT) return (COMPLEX)(from[slab * size + i], 0);
    INDEX mirror = size - i;
    COMPLEX z = pairs[slab * (size / 2 + 1) + min(i, mirror)];
    // An element that is its own mirror image is real. Like NumPy, this ignores the imaginary part that it is given.
    return (COMPLEX)(z.x, i == 0 || i == mirror ? 0 : i < mirror ? z.y : -z.y);
}

INLINED void store(global REAL *to, int layout, INDEX slab, INDEX size, INDEX i, COMPLEX z) {
    global COMPLEX *pairs = (global COMPLEX *)to;
    if (layout == COMPLEX_LAYOUT) pairs[slab * size + i] = z;
    else if (layout == REAL_LAYOUT) to[slab * size + i] = z.x;
    else if (i <= size / 2) pairs[slab * (size / 2 + 1) + i] = z;
}

// Returns exp(-2πi k / order) from the table of internal/plan/fft_roots.go. The fine factor is stored
// less one, which makes its rounding too small to matter.
INLINED COMPLEX root(global const COMPLEX *roots, uint root_bits, INDEX k) {
    uint fine = 1u << root_bits;
    COMPLEX coarse = roots[fine + (k >> root_bits)];
    return coarse + product(coarse, roots[k & (fine - 1)]);
}

// Line says where one line of a sweep is.
typedef struct {
    INDEX slab;
    INDEX read_at, write_at; // These are the places of its first element in the slab.
    INDEX frequency;         // The earlier sweeps have given it this. Element r is multiplied by the root r × frequency.
} Line;

INLINED Line find_line(INDEX number, uint length, INDEX stride, INDEX read_gap, INDEX write_gap) {
    Line line;
    line.slab = number / read_gap;
    line.read_at = number - line.slab * read_gap;
    INDEX within = line.read_at % write_gap;
    line.write_at = (line.read_at - within) * length + within;
    line.frequency = within / stride;
    return line;
}
