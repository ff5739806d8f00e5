// Adds RGBA to a pixel with one atomic, exactly and in any order.
//
// The pixel's sum is fields of BITS bits. A field that overflows spills into the next, but
// the thread that causes it can tell from the old value, and counts it in `carries`. The true
// sum is then the field, plus 2^BITS for each carry out of it, less 1 for each carry into it.

#pragma once

#if defined(cl_khr_int64_base_atomics) && !defined(TANDEM_NO_64_BIT_ATOMICS)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define WIDE 1
#else
#define WIDE 0 // two words, and no carry crosses from the second field to the third
#endif

#if WIDE && defined(ADD) // light has no alpha, and wider fields carry less often
#define BITS 21
#else
#define BITS 16
#endif

uint4 tally_fields(ulong sum) { return (uint4)(sum, sum >> BITS, sum >> 2 * BITS, sum >> 3 * BITS) & ((1 << BITS) - 1); }

// Takes a colour to whole numbers. Its fractions are rounded up if they reach 1 - dither.
int4 tally_round(float4 color, float dither) { return convert_int4(clamp(color + dither, 0.0f, 0x1p30f)); }

// Adds a colour. A very bright one may fill its field many times over, which is only more carries.
void tally_add(global uint2 *sum, global uint4 *carries, int4 color) {
    ulong4 v = convert_ulong4(color);
    if (!(v.x | v.y | v.z | v.w)) return;
#if WIDE
    uint4 old = tally_fields(atom_add((volatile global ulong *)sum, v.x + (v.y << BITS) + (v.z << 2 * BITS) + (v.w << 3 * BITS)));
#else
    volatile global uint *words = (volatile global uint *)sum;
    uint4 old = tally_fields(upsample(atomic_add(words + 1, (uint)(v.z + (v.w << BITS))), atomic_add(words, (uint)(v.x + (v.y << BITS)))));
#endif
    uint r = (old.x + v.x) >> BITS, g = (old.y + v.y + r) >> BITS, b = (old.z + v.z + WIDE * g) >> BITS, a = (old.w + v.w + b) >> BITS;
    volatile global uint *counts = (volatile global uint *)carries;
    if (r) atomic_add(counts, r);
    if (g) atomic_add(counts + 1, g);
    if (b) atomic_add(counts + 2, b);
    if (a) atomic_add(counts + 3, a);
}

// Gives the pixel's sum, and leaves it zero for the next picture.
float4 tally_take(global uint2 *sum, global uint4 *carries) {
    ulong fields = as_ulong(*sum);
    uint4 out = *carries;
    if (fields) *sum = 0;
    if (out.x | out.y | out.z | out.w) *carries = 0;
    float4 in = convert_float4((uint4)(0, out.x, WIDE * out.y, out.z));
    return fmax(convert_float4(out) * (1 << BITS) - in + convert_float4(tally_fields(fields)), 0.0f);
}
