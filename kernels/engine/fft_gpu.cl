// A sweep of an FFT on a GPU. A group transforms LINES lines of LENGTH elements, and ITEMS work-items share each.
// An item keeps up to HELD elements in registers, and trades them through local memory between two stages.
// Every radix is a constant once the functions are inlined, so no array is indexed at run time.

#define BUNDLE COMPLEX
#include "fft_butterflies.h"

#define GROUP (LINES * ITEMS)

// Seat says which line of the group an item works on, and which of that line's items it is.
typedef struct {
    uint line, item;
} Seat;

// Neighbouring items must use neighbouring addresses, which lie either along a line or across the lines.
INLINED Seat find_seat(bool along) {
    uint id = get_local_id(0) % GROUP; // The remainder tells the compiler the range.
    Seat seat;
    seat.line = along ? id / ITEMS : id % LINES;
    seat.item = along ? id % ITEMS : id / LINES;
    return seat;
}

// An item's element e belongs to this butterfly of a stage, as its input or output number e % radix.
INLINED uint butterfly_of(Seat seat, uint e, uint radix) { return seat.item + e / radix * ITEMS; }

// Whether the item has an element e in a stage. The butterflies may not divide evenly among the items.
INLINED bool holds(Seat seat, uint e, uint radix) {
    uint butterflies = LENGTH / radix, earlier = e / radix * ITEMS;
    return earlier + ITEMS <= butterflies || (earlier < butterflies && earlier + seat.item < butterflies);
}

// The place in its line of an item's element e before a stage. The last stage also leaves it there.
INLINED uint place_of(Seat seat, uint e, uint radix) { return butterfly_of(seat, e, radix) + e % radix * (LENGTH / radix); }

#define BUTTERFLIES(radix) UNROLLED for (uint b = 0; b * ITEMS < LENGTH / radix; b++) JOIN(butterfly, radix)(v + b * radix);

#if LENGTH > FIRST_RADIX
INLINED uint in_tile(Seat seat, uint place) { return seat.line * PITCH + place + place / PADDED; }

// Writes the outputs of a stage to the tile. The radices of the stages before it multiply to `done`.
INLINED void send(local COMPLEX *tile, const COMPLEX *v, Seat seat, uint done, uint radix) {
    if (done > 1) barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED for (uint e = 0; e < HELD; e++) {
        uint butterfly = butterfly_of(seat, e, radix), k = butterfly % done;
        if (holds(seat, e, radix)) tile[in_tile(seat, (butterfly - k) * radix + k + e % radix * done)] = v[e];
    }
    // The global fence is for a sweep in place, in which an item overwrites what another has read.
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// Reads the inputs of a stage from the tile, and multiplies them by their twiddle factors.
INLINED void receive(local const COMPLEX *tile, COMPLEX *v, Seat seat, uint done, uint radix, global const COMPLEX *twiddles) {
    UNROLLED for (uint e = 0; e < HELD; e++) {
        if (!holds(seat, e, radix)) continue;
        v[e] = tile[in_tile(seat, place_of(seat, e, radix))];
        if (e % radix > 0) v[e] = product(v[e], twiddles[e % radix * done + butterfly_of(seat, e, radix) % done]);
    }
}

#define STAGE(previous_radix, done, radix)                      \
    send(tile, v, seat, done / previous_radix, previous_radix); \
    seat = find_seat(WRITES_ALONG);                             \
    receive(tile, v, seat, done, radix, twiddles);              \
    BUTTERFLIES(radix)
#endif

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void sweep(
    global const REAL *from, global REAL *to, global const COMPLEX *restrict twiddles, global const COMPLEX *restrict roots, uint root_bits,
    INDEX lines, INDEX stride, INDEX read_gap, INDEX write_gap, REAL sign, REAL scale) {
#if LENGTH > FIRST_RADIX
    local COMPLEX tile[LINES * PITCH];
#endif
    if (READS_ALONG) read_gap = 1; // As constants, these save the arithmetic of the addresses.
    if (WRITES_ALONG) write_gap = 1;
    INDEX first_line = (INDEX)get_group_id(0) * LINES, slab_size = read_gap * LENGTH;

    COMPLEX v[HELD];
    UNROLLED for (uint e = 0; e < HELD; e++) v[e] = 0;

    Seat seat = find_seat(READS_ALONG);
    if (first_line + seat.line < lines) {
        Line line = find_line(first_line + seat.line, LENGTH, stride, read_gap, write_gap);
        UNROLLED for (uint e = 0; e < HELD; e++) {
            if (holds(seat, e, FIRST_RADIX)) v[e] = load(from, FROM_LAYOUT, line.slab, slab_size, line.read_at + place_of(seat, e, FIRST_RADIX) * read_gap);
        }
        UNROLLED for (uint e = 0; e < HELD; e++) {
            v[e].y *= sign;
            if (!FIRST_SWEEP && holds(seat, e, FIRST_RADIX)) v[e] = product(v[e], root(roots, root_bits, place_of(seat, e, FIRST_RADIX) * line.frequency));
        }
    }

    BUTTERFLIES(FIRST_RADIX)
    LATER_STAGES

    if (first_line + seat.line < lines) {
        Line line = find_line(first_line + seat.line, LENGTH, stride, read_gap, write_gap);
        UNROLLED for (uint e = 0; e < HELD; e++) {
            COMPLEX z = v[e] * (COMPLEX)(scale, sign * scale);
            if (holds(seat, e, LAST_RADIX)) store(to, TO_LAYOUT, line.slab, slab_size, line.write_at + place_of(seat, e, LAST_RADIX) * write_gap, z);
        }
    }
}
