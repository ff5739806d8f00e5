// Forward transforms of a few elements, in place and in order. BUNDLE is a vector of one or more
// complex numbers, each with its real part first, which belong to different lines.

#pragma once

#include "fft.h"

#if SINGLE
#define NUMBER(digits) digits##f
#else
#define NUMBER(digits) digits
#endif

#define ROOT_HALF NUMBER(0.70710678118654752440)
#define COS_1_16 NUMBER(0.92387953251128675613)
#define SIN_1_16 NUMBER(0.38268343236508977173)
#define SIN_1_3 NUMBER(0.86602540378443864676)
#define COS_1_5 NUMBER(0.30901699437494742410)
#define SIN_1_5 NUMBER(0.95105651629515357212)
#define COS_2_5 NUMBER(-0.80901699437494742410)
#define SIN_2_5 NUMBER(0.58778525229247312917)
#define COS_1_7 NUMBER(0.62348980185873353053)
#define SIN_1_7 NUMBER(0.78183148246802980871)
#define COS_2_7 NUMBER(-0.22252093395631440429)
#define SIN_2_7 NUMBER(0.97492791218182360702)
#define COS_3_7 NUMBER(-0.90096886790241912624)
#define SIN_3_7 NUMBER(0.43388373911755812048)

INLINED BUNDLE times_i(BUNDLE a) {
    BUNDLE b = a;
    b.even = -a.odd;
    b.odd = a.even;
    return b;
}

// Multiplies each number of a bundle by w.
INLINED BUNDLE turned(BUNDLE a, COMPLEX w) { return a * w.x + times_i(a) * w.y; }

// These turn clockwise by one and by three eighths of a circle.
INLINED BUNDLE one_eighth(BUNDLE a) { return (a - times_i(a)) * ROOT_HALF; }
INLINED BUNDLE three_eighths(BUNDLE a) { return (a + times_i(a)) * -ROOT_HALF; }

// Sets the outputs of two opposite frequencies, from their sums over cosines and over sines.
INLINED void set_pair(BUNDLE *positive, BUNDLE *negative, BUNDLE cosines, BUNDLE sines) {
    *positive = cosines - times_i(sines);
    *negative = cosines + times_i(sines);
}

INLINED void butterfly1(BUNDLE *v) {}

INLINED void butterfly2(BUNDLE *v) {
    BUNDLE difference = v[0] - v[1];
    v[0] += v[1];
    v[1] = difference;
}

INLINED void butterfly3(BUNDLE *v) {
    BUNDLE sum = v[1] + v[2];
    set_pair(v + 1, v + 2, v[0] - sum * NUMBER(0.5), (v[1] - v[2]) * SIN_1_3);
    v[0] += sum;
}

// Writes the transform of four elements to every gap-th of out.
INLINED void transform4(BUNDLE a, BUNDLE b, BUNDLE c, BUNDLE d, BUNDLE *out, int gap) {
    out[0] = (a + c) + (b + d);
    out[2 * gap] = (a + c) - (b + d);
    set_pair(out + gap, out + 3 * gap, a - c, b - d);
}

INLINED void butterfly4(BUNDLE *v) { transform4(v[0], v[1], v[2], v[3], v, 1); }

INLINED void butterfly5(BUNDLE *v) {
    BUNDLE s1 = v[1] + v[4], s2 = v[2] + v[3];
    BUNDLE d1 = v[1] - v[4], d2 = v[2] - v[3];
    set_pair(v + 1, v + 4, v[0] + s1 * COS_1_5 + s2 * COS_2_5, d1 * SIN_1_5 + d2 * SIN_2_5);
    set_pair(v + 2, v + 3, v[0] + s1 * COS_2_5 + s2 * COS_1_5, d1 * SIN_2_5 - d2 * SIN_1_5);
    v[0] += s1 + s2;
}

INLINED void butterfly7(BUNDLE *v) {
    BUNDLE s1 = v[1] + v[6], s2 = v[2] + v[5], s3 = v[3] + v[4];
    BUNDLE d1 = v[1] - v[6], d2 = v[2] - v[5], d3 = v[3] - v[4];
    set_pair(v + 1, v + 6, v[0] + s1 * COS_1_7 + s2 * COS_2_7 + s3 * COS_3_7, d1 * SIN_1_7 + d2 * SIN_2_7 + d3 * SIN_3_7);
    set_pair(v + 2, v + 5, v[0] + s1 * COS_2_7 + s2 * COS_3_7 + s3 * COS_1_7, d1 * SIN_2_7 - d2 * SIN_3_7 - d3 * SIN_1_7);
    set_pair(v + 3, v + 4, v[0] + s1 * COS_3_7 + s2 * COS_1_7 + s3 * COS_2_7, d1 * SIN_3_7 - d2 * SIN_1_7 + d3 * SIN_2_7);
    v[0] += s1 + s2 + s3;
}

INLINED void butterfly8(BUNDLE *v) {
    BUNDLE d0 = v[0] - v[4], d1 = v[1] - v[5], d2 = v[2] - v[6], d3 = v[3] - v[7];
    transform4(v[0] + v[4], v[1] + v[5], v[2] + v[6], v[3] + v[7], v, 2);
    transform4(d0, one_eighth(d1), -times_i(d2), three_eighths(d3), v + 1, 2);
}

INLINED void butterfly16(BUNDLE *v) {
    BUNDLE a[4], b[4], c[4], d[4];
    transform4(v[0], v[4], v[8], v[12], a, 1);
    transform4(v[1], v[5], v[9], v[13], b, 1);
    transform4(v[2], v[6], v[10], v[14], c, 1);
    transform4(v[3], v[7], v[11], v[15], d, 1);
    COMPLEX w1 = (COMPLEX)(COS_1_16, -SIN_1_16), w3 = (COMPLEX)(SIN_1_16, -COS_1_16);
    transform4(a[0], b[0], c[0], d[0], v, 4);
    transform4(a[1], turned(b[1], w1), one_eighth(c[1]), turned(d[1], w3), v + 1, 4);
    transform4(a[2], one_eighth(b[2]), -times_i(c[2]), three_eighths(d[2]), v + 2, 4);
    transform4(a[3], turned(b[3], w3), three_eighths(c[3]), turned(d[3], -w1), v + 3, 4);
}
