// A sweep of an FFT on a CPU. A work-item transforms LANES lines of up to LONGEST elements, side by side in
// vectors of WIDTH scalars. The length is an argument, so one program serves every transform of a precision.

#define BUNDLE JOIN(REAL, WIDTH)
#include "fft_butterflies.h"

#define LANES (WIDTH / 2)

// Row has the same element of each line.
typedef union {
    BUNDLE all;
    COMPLEX lane[LANES];
} Row;

// One stage, from `in` to `out`. The radices of the earlier stages multiply to `done`.
#define STAGE(radix)                                                                                                      \
    for (uint first = 0, gap = length / radix; first < gap; first += done) {                                              \
        for (uint k = 0; k < done; k++) {                                                                                 \
            BUNDLE v[radix];                                                                                              \
            v[0] = in[first + k].all;                                                                                     \
            UNROLLED for (uint r = 1; r < radix; r++) v[r] = turned(in[first + k + r * gap].all, twiddles[r * done + k]); \
            butterfly##radix(v);                                                                                          \
            UNROLLED for (uint r = 0; r < radix; r++) out[first * radix + k + r * done].all = v[r];                       \
        }                                                                                                                 \
    }

INLINED void stage(const Row *in, Row *out, uint length, uint done, uint radix, global const COMPLEX *twiddles) {
    switch (radix) {
    case 2: STAGE(2) break;
    case 3: STAGE(3) break;
    case 4: STAGE(4) break;
    case 5: STAGE(5) break;
    case 7: STAGE(7) break;
    case 8: STAGE(8) break;
    }
}

// A bundle whose real parts are all x, and whose imaginary parts are all y.
INLINED BUNDLE repeated(REAL x, REAL y) {
    BUNDLE b = x;
    b.odd = y;
    return b;
}

// The radices of the stages are hexadecimal digits, from the lowest.
kernel void sweep(global const REAL *from, int from_layout, global REAL *to, int to_layout, global const COMPLEX *twiddles,
                  global const COMPLEX *roots, uint root_bits, INDEX lines, INDEX stride, INDEX read_gap, INDEX write_gap,
                  uint length, uint radices, REAL sign, REAL scale) {
    Row rows[2 * LONGEST];
    INDEX first_line = get_global_id(0) * (INDEX)LANES, slab_size = read_gap * length;
    if (first_line >= lines) return;
    uint used = min(lines - first_line, (INDEX)LANES);
    bool first_sweep = write_gap == stride;

    // Lanes past the last line repeat it.
    Line line[LANES];
    for (uint l = 0; l < LANES; l++) line[l] = find_line(first_line + min(l, used - 1), length, stride, read_gap, write_gap);
    bool in_one_slab = used == LANES && line[0].slab == line[LANES - 1].slab;

    // Lines that lie side by side in memory are moved as vectors.
    if (from_layout == COMPLEX_LAYOUT && in_one_slab) {
        global const REAL *start = from + 2 * (line[0].slab * slab_size + line[0].read_at);
        for (uint r = 0; r < length; r++) rows[r].all = JOIN(vload, WIDTH)(0, start + 2 * r * read_gap);
    } else {
        for (uint l = 0; l < LANES; l++) {
            for (uint r = 0; r < length; r++) rows[r].lane[l] = load(from, from_layout, line[l].slab, slab_size, line[l].read_at + r * read_gap);
        }
    }
    if (sign < 0) {
        for (uint r = 0; r < length; r++) rows[r].all *= repeated(1, -1);
    }
    if (!first_sweep && in_one_slab && line[0].read_at % stride + LANES <= stride) { // All have the same frequency.
        for (uint r = 1; r < length; r++) rows[r].all = turned(rows[r].all, root(roots, root_bits, r * line[0].frequency));
    } else if (!first_sweep) {
        for (uint l = 0; l < LANES; l++) {
            for (uint r = 1; r < length; r++) rows[r].lane[l] = product(rows[r].lane[l], root(roots, root_bits, r * line[l].frequency));
        }
    }

    // The stages go back and forth between the two halves of rows.
    uint at = 0;
    for (uint done = 1; done < length; radices >>= 4) {
        stage(rows + at, rows + (length - at), length, done, radices & 15, twiddles);
        at = length - at;
        done *= radices & 15;
    }

    BUNDLE factor = repeated(scale, sign * scale);
    if (to_layout == COMPLEX_LAYOUT && in_one_slab && line[LANES - 1].write_at - line[0].write_at == LANES - 1) {
        global REAL *start = to + 2 * (line[0].slab * slab_size + line[0].write_at);
        for (uint r = 0; r < length; r++) JOIN(vstore, WIDTH)(rows[at + r].all * factor, 0, start + 2 * r * write_gap);
    } else {
        for (uint l = 0; l < used; l++) {
            for (uint r = 0; r < length; r++) {
                COMPLEX z = rows[at + r].lane[l] * factor.s01;
                store(to, to_layout, line[l].slab, slab_size, line[l].write_at + r * write_gap, z);
            }
        }
    }
}
