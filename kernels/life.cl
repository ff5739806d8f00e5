// Life, and every other rule that counts a cell's eight neighbours, on a grid that wraps.

#include "tandem/random.h"
#include "tandem/stencil.h"

// A disc of random cells. Every rule keeps the symmetry that it starts with.
void sow(uchar *cells, int2 cell, ulong cell_index, int n, ulong seed, float density, int symmetric) {
    uint a = abs(2 * cell.x + 1 - n), b = abs(2 * cell.y + 1 - n);
    ulong draw = symmetric ? (ulong)max(a, b) * n + min(a, b) : cell_index;
    bool inside = 2 * ((ulong)a * a + (ulong)b * b) < (ulong)n * n;
    *cells = inside && random_uniform(seed, draw, 0, 0).x < density;
}

// Whatever is not zero in a loaded file is alive.
void tidy(uchar *cells) { *cells = *cells != 0; }

// 23 becomes bits 2 and 3. Once the loop is unrolled, a compiler does this for many cells at once.
uint digits_as_bits(uint digits) {
    uint bits = 1 << digits % 10;
#pragma unroll
    for (int i = 1; i < 10; i++) {
        digits /= 10;
        bits |= (digits != 0) << digits % 10;
    }
    return bits;
}

void live(uchar *cells, float *heat, uint birth, uint survival) {
    uint born = digits_as_bits(birth), survives = digits_as_bits(survival);
    int was = *cells;
    int neighbours = at(cells, -1, 1) + at(cells, 0, 1) + at(cells, 1, 1) + at(cells, -1, 0) + at(cells, 1, 0)
                   + at(cells, -1, -1) + at(cells, 0, -1) + at(cells, 1, -1);
    int is = (was ? survives : born) >> neighbours & 1;

    *cells = is;
    *heat = is != was ? 0.9f * *heat + 0.1f : fmax(0.98f * *heat - 1e-4f, 0.0f);
}

// The left button draws, and any other wipes.
void draw(uchar *cells, float2 cell_centre, float2 mouse, int buttons) {
    float2 d = cell_centre - mouse;
    if (d.x * d.x + d.y * d.y < (buttons & 1 ? 3 : 100)) *cells = buttons & 1;
}

// Busy cells burn, settled ones are blue, and the dead leave embers.
void paint(uchar4 *picture, uchar cells, float heat) {
    float3 ember = (float3)(0.03f, 0.03f, 0.07f) + (float3)(1.1f * heat, 0.4f * heat * heat, 0.6f * sqrt(heat) - 0.5f * heat);
    float3 alive = mix((float3)(0.3f, 0.8f, 1), (float3)(1, 0.92f, 0.65f), fmin(6 * heat, 1.0f));
    *picture = convert_uchar4_sat(255 * (float4)(cells ? alive : ember, 1));
}
