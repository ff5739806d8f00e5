// Gravity by the method of Barnes and Hut: from far enough, a group of bodies pulls as one. pos.w is a body's mass.
//
// The bodies are sorted along Hilbert's curve, which never jumps, so any run of them is a compact group.
// The tree takes them 8 at a time, then those groups 8 at a time, and so on. It needs no pointers:
// block 0 is the root, member k of block b sums up block 8b + 1 + k, and the bodies' own blocks come last.

#include "rsqrt.h"

typedef struct {
    float x[8], y[8], z[8], mass[8];
    float radius[8]; // round the centre of mass, holding all the member's bodies
} Block;

int first_block(int level) { return ((1 << 3 * level) - 1) / 7; }

// A body's place on the curve through the bodies' box, by Skilling's method (2004).
kernel void locate(global const float4 *pos, global const float4 *low, global const float4 *high, global ulong *keys, global uint *order, int n, int bits) {
    int i = get_global_id(0);
    if (i >= n) return;
    float3 side = high->xyz - low->xyz;
    uint3 c = convert_uint3_sat((pos[i].xyz - low->xyz) * (((1 << bits) - 1) / fmax(side.x, fmax(side.y, side.z))));
    ulong key = 0;
    for (int bit = bits - 1; bit >= 0; bit--) { // each octant turns and mirrors the curve within it
        uint x = c.x >> bit & 1, y = c.y >> bit & 1, z = c.z >> bit & 1, lower = (1 << bit) - 1;
        key = key << 3 | x << 2 | y << 1 | z;
        c.x ^= x ? lower : 0;
        c.xy ^= y ? (uint2)(lower, 0) : (uint2)((c.x ^ c.y) & lower);
        c.xz ^= z ? (uint2)(lower, 0) : (uint2)((c.x ^ c.z) & lower);
    }
    for (int shift = 1; shift < 64; shift *= 2) key ^= key >> shift; // from Gray's code
    keys[i] = key;
    order[i] = i;
}

void put(global Block *block, int k, float4 body, float radius) {
    block->x[k] = body.x, block->y[k] = body.y, block->z[k] = body.z, block->mass[k] = body.w, block->radius[k] = radius;
}

kernel void plant(global const float4 *pos, global const uint *order, global Block *tree, int n, int depth) {
    int slot = get_global_id(0);
    if (slot < n) put(tree + first_block(depth) + slot / 8, slot % 8, pos[order[slot]], 0);
}

float sum8(float8 v) { return v.s0 + v.s1 + v.s2 + v.s3 + v.s4 + v.s5 + v.s6 + v.s7; }

// Sums up each of the `count` blocks of a level. Members past the end stay as they started: without mass.
kernel void merge(global Block *tree, int level, int count) {
    if (get_global_id(0) >= count) return;
    int b = first_block(level) + get_global_id(0);
    float8 x = vload8(0, tree[b].x), y = vload8(0, tree[b].y), z = vload8(0, tree[b].z), mass = vload8(0, tree[b].mass);
    float total = sum8(mass);
    float3 centre = total > 0 ? (float3)(sum8(mass * x), sum8(mass * y), sum8(mass * z)) / total : (float3)0;
    x -= centre.x, y -= centre.y, z -= centre.z;
    float8 reach = select((float8)0, sqrt(x * x + y * y + z * z) + vload8(0, tree[b].radius), mass > 0);
    float4 most = fmax(reach.lo, reach.hi);
    put(tree + (b - 1) / 8, (b - 1) % 8, (float4)(centre, total), fmax(fmax(most.x, most.y), fmax(most.z, most.w)));
}

// Each body walks down from the root, and opens the members that look larger than theta. Neighbouring
// work-items have neighbouring bodies, so they go much the same way. acc.w gets the potential.
kernel void gravity(global const Block *tree, global const uint *order, global float4 *acc, global float *crowding,
                    int n, int depth, float G, float softening, float theta) {
    int slot = get_global_id(0);
    if (slot >= n) return;
    global const Block *own = tree + first_block(depth) + slot / 8;
    float3 p = (float3)(own->x[slot % 8], own->y[slot % 8], own->z[slot % 8]);
    float8 ax = 0, ay = 0, az = 0, potential = 0, tide = 0;
    ulong waiting = 0; // a byte for `parent` and each block above it, with a bit for each member yet to open
    for (uint b = 0, parent = 0;;) {
        global const float8 *block = (global const float8 *)(tree + b);
        float8 x = block[0] - p.x, y = block[1] - p.y, z = block[2] - p.z, radius = block[4];
        float8 squared = x * x + y * y + z * z;
        int8 open = squared * (theta * theta) < radius * radius;
        float8 inverse = select(rsqrt8(squared + softening * softening), (float8)0, open | (squared == 0)); // a body does not pull itself
        float8 well = block[3] * inverse, pull = well * inverse * inverse;
        ax += pull * x, ay += pull * y, az += pull * z, potential -= well, tide += pull;

        open &= (int8)(1, 2, 4, 8, 16, 32, 64, 128);
        int4 four = open.lo | open.hi;
        uint members = four.x | four.y | four.z | four.w;
        if (members) waiting = waiting << 8 | members, parent = b;
        if (!waiting) break;
        while (!(waiting & 255)) waiting >>= 8, parent = (parent - 1) / 8;
        uint k = 31 - clz((uint)waiting & 255);
        waiting ^= 1 << k;
        b = 8 * parent + 1 + k;
    }
    acc[order[slot]] = G * (float4)(sum8(ax), sum8(ay), sum8(az), sum8(potential));
    crowding[order[slot]] = sum8(tide); // the sum of m / r³, which is a smooth measure of the density
}
