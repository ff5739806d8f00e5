// Adds RGBA to a pixel with one atomic, exactly and in any order.
//
// The pixel's sum is four fields of 16 bits. A field that overflows spills into the next, but
// the thread that causes it can tell from the old value, and counts it in `carries`. The true
// sum is then the field, plus 65536 for each carry out of it, less 1 for each carry into it.

#pragma once

#if defined(cl_khr_int64_base_atomics) && !defined(TANDEM_NO_64_BIT_ATOMICS)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define WIDE 1
#else
#define WIDE 0 // two words, and no carry crosses from the second field to the third
#endif

#define TALLY_ONE 4095.0f // what a colour of 1 adds

void tally_add(global uint2 *sums, global uint4 *carries, uint pixel, float4 color) {
    uint4 v = convert_uint4(clamp(color * TALLY_ONE + 0.5f, 0.0f, 65535.0f));
    uint2 add = v.xz | v.yw << 16;
    if (!(add.x | add.y)) return;
#if WIDE
    uint2 old = as_uint2(atom_add((volatile global ulong *)(sums + pixel), as_ulong(add)));
#else
    volatile global uint *words = (volatile global uint *)(sums + pixel);
    uint2 old = (uint2)(atomic_add(words, add.x), atomic_add(words + 1, add.y));
#endif
    uint r = ((old.x & 0xFFFF) + v.x) >> 16;
    uint g = ((old.x >> 16) + v.y + r) >> 16;
    uint b = ((old.y & 0xFFFF) + v.z + WIDE * g) >> 16;
    uint a = ((old.y >> 16) + v.w + b) >> 16;
    volatile global uint *counts = (volatile global uint *)(carries + pixel);
    if (r) atomic_inc(counts);
    if (g) atomic_inc(counts + 1);
    if (b) atomic_inc(counts + 2);
    if (a) atomic_inc(counts + 3);
}

// Gives the pixel's sum, and leaves it zero for the next picture.
float4 tally_take(global uint2 *sums, global uint4 *carries, uint pixel) {
    uint2 sum = sums[pixel];
    uint4 out = carries[pixel];
    if (sum.x | sum.y) sums[pixel] = 0;
    if (out.x | out.y | out.z | out.w) carries[pixel] = 0;
    float4 fields = convert_float4((uint4)(sum.x & 0xFFFF, sum.x >> 16, sum.y & 0xFFFF, sum.y >> 16));
    float4 in = convert_float4((uint4)(0, out.x, WIDE * out.y, out.z));
    return fmax(convert_float4(out) * 65536 - in + fields, 0.0f) / TALLY_ONE;
}
