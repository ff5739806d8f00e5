// Gravity by the method of Barnes and Hut: from far enough, a group of bodies pulls as one. pos.w is a body's mass.
//
// The bodies are sorted along Hilbert's curve, which never jumps, so any run of them is a compact group.
// The tree takes them 8 at a time, then those groups 8 at a time, and so on. It needs no pointers:
// block 0 is the root, member k of block b sums up block 8b + 1 + k, and the bodies' own blocks come last.

#include "bare-math.h"

// The alignment lets a GPU read four members at a time.
typedef struct __attribute__((aligned(32))) {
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

// The eight bodies of a block, side by side, and what has pulled them so far.
typedef struct {
    float8 x, y, z;
    float8 ax, ay, az, potential;
    float8 tide; // This sum of m / r³ is a smooth measure of the density.
} Bodies;

// Adds the pull of a mass at the offsets x, y and z. `inverse` is one over its softened distances.
__attribute__((always_inline)) static void attract(Bodies *own, float mass, float8 x, float8 y, float8 z, float8 inverse) {
    float8 well = mass * inverse;
    float8 pull = well * (inverse * inverse);
    own->ax += pull * x;
    own->ay += pull * y;
    own->az += pull * z;
    own->potential -= well;
    own->tide += pull;
}

// Adds the pull of a block's body k, which may be in the very place of one of `own`. A body does not pull itself.
__attribute__((always_inline)) static void meet_body(Bodies *own, global const Block *block, int k, float softening) {
    float8 x = block->x[k] - own->x, y = block->y[k] - own->y, z = block->z[k] - own->z;
    float8 squared = x * x + y * y + z * z;
    attract(own, block->mass[k], x, y, z, select(rsqrt8(squared + softening * softening), (float8)0, squared == 0));
}

float least8(float8 v) {
    float4 four = min(v.lo, v.hi);
    return min(min(four.x, four.y), min(four.z, four.w));
}

// Adds the pull of the members that are far from all of `own`, and returns a bit for each of the others.
// A member is far beyond its radius over theta. It takes no branch, since a GPU's work-items would disagree on it.
__attribute__((always_inline)) static uint meet_block(Bodies *own, global const Block *block, float softening, float over_theta_squared) {
    // Without softening, a near member could be at a distance of 0, and its pull of 0 times infinity would be NaN.
    float soft = fmax(softening * softening, FLT_MIN);
    uint near_members = 0;
#pragma unroll
    for (int k = 0; k < 8; k++) {
        float8 x = block->x[k] - own->x, y = block->y[k] - own->y, z = block->z[k] - own->z;
        float8 softened = soft + x * x + y * y + z * z;
        float mass = block->mass[k], radius = block->radius[k];
        bool is_near = (least8(softened) <= soft + radius * radius * over_theta_squared) & (mass > 0);
        near_members |= is_near << k;
        attract(own, is_near ? 0 : mass, x, y, z, rsqrt8(softened));
    }
    return near_members;
}

uint highest_bit(uint bits) { return 31 - clz(bits); }

// A work-item takes the eight bodies of one block down from the root together, so that each member that it reads serves
// them all. It opens the members that look larger than theta from any of them. acc.w gets the potential.
kernel void gravity(global const Block *tree, global const uint *order, global float4 *acc, global float *crowding,
                    int n, int depth, float G, float softening, float theta) {
    int first_slot = 8 * get_global_id(0);
    if (first_slot >= n) return;
    uint first_leaf = first_block(depth), home = first_leaf + first_slot / 8;
    Bodies own = {vload8(0, tree[home].x), vload8(0, tree[home].y), vload8(0, tree[home].z), (float8)0, (float8)0, (float8)0, (float8)0, (float8)0};

    float over_theta_squared = 1 / fmax(theta * theta, FLT_MIN);
    ulong waiting = 0; // This has a byte for `parent` and each block above it, with a bit for each member yet to open.
    for (uint b = 0, parent = 0;;) {
        uint members = b == home ? 0 : meet_block(&own, tree + b, softening, over_theta_squared);
        // A body cannot be opened, and is near only where it shares its place with one of `own`.
        for (; members && b >= first_leaf; members ^= 1 << highest_bit(members)) meet_body(&own, tree + b, highest_bit(members), softening);
        if (members) {
            waiting = waiting << 8 | members;
            parent = b;
        }
        if (!waiting) break;
        while (!(waiting & 255)) {
            waiting >>= 8;
            parent = (parent - 1) / 8;
        }
        uint k = highest_bit(waiting & 255);
        waiting ^= 1 << k;
        b = 8 * parent + 1 + k;
    }
    // The strongest pulls come last, or the many weak ones would each be rounded to their scale.
    for (int k = 0; k < 8; k++) meet_body(&own, tree + home, k, softening);

    float ax[8], ay[8], az[8], potential[8], tide[8];
    vstore8(own.ax, 0, ax);
    vstore8(own.ay, 0, ay);
    vstore8(own.az, 0, az);
    vstore8(own.potential, 0, potential);
    vstore8(own.tide, 0, tide);
#pragma unroll
    for (int k = 0; k < 8; k++) {
        if (first_slot + k >= n) break;
        uint i = order[first_slot + k];
        acc[i] = G * (float4)(ax[k], ay[k], az[k], potential[k]);
        crowding[i] = tide[k];
    }
}
