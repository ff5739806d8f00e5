// A liquid's density, on a sparse grid that is fixed in the world. Lengths here are in cells.
//
// The density is a cubic B-spline. It is 1 inside the liquid, and the surface is where it is a half.
// Only the bricks of cells that are near a particle exist, and a hash table finds them. Each brick has
// all the nodes that its cells need, so a node near its faces is also in its neighbours.

#pragma once
#include "units.h"

#define SURFACE 0.5f

#define BRICK_SHIFT 3
#define BRICK 8                   // A brick has so many cells along a side.
#define NODES (BRICK + 3)         // The first node lies one cell before the brick.
#define DYE_NODES (BRICK / 2 + 1) // Colours have a node at every second cell.
#define CUBED(n) ((n) * (n) * (n))
#define NO_BRICK UINT_MAX

// Sums are in whole numbers, so that the order of their terms does not show. This one stands for 1.
#define ONE 65536.0f

// A cell lies outside the liquid, or inside it, or the surface may pass through it. A brick's summary
// has these three bits for each of its octants.
enum { DRY = 1, WET = 2, MIXED = 4 };
#define EACH_OCTANT 011111111u

// Rays skip empty space by blocks of several sizes. Each size has a hashed set of the blocks that hold a brick.
#define LEVELS 5
#define LEVEL_WORDS 2048
int level_shift(int level) { return 5 + 3 * level; }

// These are the words of `census`. The bounds are those of the bricks, and the counts are by attempt.
enum { LOW = 0, HIGH = 3, LARGEST_RADIUS = 6, COUNTS = 7 };

// `frame` takes the view's units to cells: it holds a shift, and then the size of a cell.
float3 to_grid(float3 point, float4 frame) { return (point + frame.xyz) / frame.w; }
float3 from_grid(float3 point, float4 frame) { return point * frame.w - frame.xyz; }

// These are plain arithmetic, without the care that a CPU's floor, dot and normalize take over special values.
int3 cell_of(float3 p) {
    int3 truncated = convert_int3(p);
    return truncated + (convert_float3(truncated) > p);
}

float dot3(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
float3 unit(float3 v) { return v * native_rsqrt(dot3(v, v) + 1e-30f); }
float sum4(float4 v) { return (v.x + v.y) + (v.z + v.w); }

// Blocks that share a key are about a thousand blocks apart, or more. No key is 0, which marks a free slot.
uint key_of(int3 block) {
    uint3 terms = as_uint3(block) * (uint3)(0xD1B54A33u, 0xABC98389u, 0x8CB92BA7u);
    return max(terms.x + terms.y + terms.z + 0x6A09E667u, 1u);
}

// The table has a key and a brick's number in each slot. A key lies within PROBES slots of its first.
#define PROBES 256
uint first_slot(uint key, uint slots) { return (ulong)key * slots >> 32; }
uint next_slot(uint slot, uint slots) { return slot + 1 < slots ? slot + 1 : 0; }

uint find_brick(int3 block, global const uint2 *table, uint slots) {
    uint key = key_of(block), slot = first_slot(key, slots);
    for (int probe = 0; probe < PROBES; probe++) {
        uint2 entry = table[slot];
        if (entry.x == key) return entry.y;
        if (entry.x == 0) break;
        slot = next_slot(slot, slots);
    }
    return NO_BRICK;
}

// The bit of `levels` for the block that holds a cell.
uint level_bit(int3 cell, int level) { return first_slot(key_of(cell >> level_shift(level)), LEVEL_WORDS * 32) * LEVELS + level; }

// The place of a cell or a node among all of its kind, of which a brick has `side` along a side.
size_t index_in(uint brick, int3 at, int side) { return (size_t)brick * CUBED(side) + ((at.z * side + at.y) * side + at.x); }

// The place of a cell's kind. Those of two by two by two cells lie together, so that one load compares them.
size_t kind_index(uint brick, int3 cell) { return 8 * index_in(brick, cell >> 1, BRICK / 2) + index_in(0, cell & 1, 2); }

// The weights of a cell's four nodes along an axis, at a share t of the way through it.
float4 spline(float t) {
    const float4 cubic = (float4)(-1, 3, -3, 1) / 6, square = (float4)(3, -6, 3, 0) / 6;
    const float4 linear = (float4)(-3, 0, 3, 0) / 6, level = (float4)(1, 4, 1, 0) / 6;
    return ((cubic * t + square) * t + linear) * t + level;
}

float4 spline_slope(float t) { return ((float4)(-0.5f, 1.5f, -1.5f, 0.5f) * t + (float4)(1, -2, 1, 0)) * t + (float4)(-0.5f, 0, 0.5f, 0); }

// The 64 nodes that shape one cell, as four planes of four rows.
typedef struct {
    float16 a, b, c, d;
} Patch;

#define ROWS(p) vload4(0, p), vload4(0, (p) + NODES), vload4(0, (p) + 2 * NODES), vload4(0, (p) + 3 * NODES)

Patch patch_at(global const float *nodes, uint brick, int3 cell) {
    global const float *first = nodes + index_in(brick, cell & (BRICK - 1), NODES);
    const int plane = NODES * NODES;
    Patch patch = {(float16)(ROWS(first)), (float16)(ROWS(first + plane)), (float16)(ROWS(first + 2 * plane)), (float16)(ROWS(first + 3 * plane))};
    return patch;
}

float16 blend_planes(const Patch *p, float4 w) { return p->a * w.x + p->b * w.y + p->c * w.z + p->d * w.w; }
float4 blend_rows(float16 plane, float4 w) { return plane.s0123 * w.x + plane.s4567 * w.y + plane.s89ab * w.z + plane.scdef * w.w; }

// The density at a place that is measured from the cell's corner.
float density_in(const Patch *p, float3 at) { return sum4(blend_rows(blend_planes(p, spline(at.z)), spline(at.y)) * spline(at.x)); }

float3 gradient_in(const Patch *p, float3 at) {
    float4 x = spline(at.x), y = spline(at.y);
    float16 plane = blend_planes(p, spline(at.z));
    return (float3)(sum4(blend_rows(plane, y) * spline_slope(at.x)), sum4(blend_rows(plane, spline_slope(at.y)) * x),
                    sum4(blend_rows(blend_planes(p, spline_slope(at.z)), y) * x));
}
