// Builds the grid of liquid_grid.h from particles. render/liquid_grid.go has the order of the kernels.

#include "color.h"
#include "liquid_grid.h"
#include "measure.h"

#define PARTICLE_PARAMS POSITION_TYPE position, float8 world, SIZE_PARAMS, ulong count, global const float4 *frame
#define PARTICLE_ARGS position, world, SIZE_ARGS, count, frame

// The surface lies within so many cells of a particle, as long as no node is denser than DENSEST.
#define REACH 1.9f
#define DENSEST 3.0f

// Gives a particle's place and radius in cells. It is false for one that is no number, or too far for a float to place.
bool place(float3 *at, float *radius, size_t i, PARTICLE_PARAMS) {
    if (i >= count) return false;
    *at = to_grid(PLACE(POSITION, i), *frame);
    *radius = size_of(i, SIZE_ARGS) / frame->w;
    return *radius > 0 && *radius < INFINITY && fabs(at->x) + fabs(at->y) + fabs(at->z) < 0x1p22f;
}

// A particle stands for a cube whose side is its diameter.
float volume_of(float radius) { return CUBED(2 * radius); }

kernel void reset(global int *census, global uint *levels) {
    int i = get_global_id(0);
    if (i < LEVELS * LEVEL_WORDS) levels[i] = 0;
    if (i < COUNTS + ATTEMPTS) census[i] = i < HIGH ? INT_MAX : i < LARGEST_RADIUS ? INT_MIN : 0;
}

// Finds the largest radius. The bits of positive floats are in the same order as they are.
kernel void measure(POSITION_TYPE position, float8 world, SIZE_PARAMS, ulong count, volatile global int *census) {
    float largest = 0;
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) {
        float radius = size_of(i, SIZE_ARGS);
        if (isfinite(radius) && all(isfinite(PLACE(POSITION, i)))) largest = fmax(largest, radius);
    }
    if (largest > 0) atomic_max(census + LARGEST_RADIUS, as_int(largest));
}

// Scattered particles may need more bricks than there is room for. Each further attempt then has larger cells.
bool is_needed(int attempt, global const int *census, int room) { return attempt == 0 || census[COUNTS + attempt - 1] > room; }

int bricks_in_use(global const int *census, int room) {
    int attempt = 0;
    while (attempt + 1 < ATTEMPTS && is_needed(attempt + 1, census, room)) attempt++;
    return min(census[COUNTS + attempt], room);
}

// Empties the table, and lays the grid out. Its nodes keep their places in the world when the view's origin moves.
kernel void lay_out(int attempt, float cell_in_radii, float8 world, global const int *census, int room,
                    global uint2 *table, uint slots, global float4 *frame) {
    if (!is_needed(attempt, census, room)) return;
    for (size_t slot = get_global_id(0); slot < slots; slot += get_global_size(0)) table[slot] = 0;
    if (get_global_id(0) > 0) return;
    float radius = as_float(census[LARGEST_RADIUS]);
    float cell = radius > 0 ? cell_in_radii * radius : 1;
    *frame = (float4)(fmod(world.s012, BRICK * cell) + fmod(world.s456, BRICK * cell), cell);
}

// Runs the statement that follows for each block from low to high. They are at most one apart on each axis.
#define EACH_BLOCK(block, low, high)                        \
    for (int3 block = low; block.z <= high.z; block.z++)    \
        for (block.y = low.y; block.y <= high.y; block.y++) \
            for (block.x = low.x; block.x <= high.x; block.x++)

void claim_brick(int3 block, volatile global int *used, int room, global uint2 *table, uint slots, global int4 *blocks) {
    uint key = key_of(block), slot = first_slot(key, slots);
    for (int probe = 0; probe < PROBES; probe++) {
        global uint *entry = (global uint *)(table + slot);
        uint found = atomic_cmpxchg((volatile global uint *)entry, 0, key);
        if (found == key) return;
        if (found == 0) {
            int brick = atomic_inc(used);
            entry[1] = brick < room ? brick : NO_BRICK;
            if (brick < room) blocks[brick] = (int4)(block, 0);
            return;
        }
        if (probe == 8 && atomic_add(used, 0) > room) return; // The attempt has failed, and the table is filling up.
        slot = next_slot(slot, slots);
    }
}

kernel void claim(PARTICLE_PARAMS, int attempt, global int *census, int room, global uint2 *table, uint slots, global int4 *blocks) {
    float3 at;
    float radius;
    if (!is_needed(attempt, census, room) || !place(&at, &radius, get_global_id(0), PARTICLE_ARGS)) return;
    int3 low = cell_of(at - REACH) >> BRICK_SHIFT, high = cell_of(at + REACH) >> BRICK_SHIFT;
    EACH_BLOCK(block, low, high) claim_brick(block, census + COUNTS + attempt, room, table, slots, blocks);
}

// Kernels for bricks run over lanes and rows. The rows share out the bricks, and the lanes what is in one.
#define EACH_BRICK(brick) for (int brick = get_global_id(1), used = bricks_in_use(census, room); brick < used; brick += get_global_size(1))
#define EACH_OF(k, n) for (int k = get_global_id(0); k < (n); k += get_global_size(0))

// Empties the bricks, and enters them in the bounds and the levels.
kernel void empty(global int *census, int room, global const int4 *blocks, volatile global uint *levels, global uint *summaries,
                  global uint *sums, global uint4 *dyes) {
    EACH_BRICK(brick) {
        EACH_OF(k, CUBED(NODES)) sums[(size_t)brick * CUBED(NODES) + k] = 0;
#ifdef BY_TYPE
        EACH_OF(k, CUBED(DYE_NODES)) dyes[(size_t)brick * CUBED(DYE_NODES) + k] = 0;
#endif
        if (get_global_id(0) > 0) continue;
        summaries[brick] = 0;
        int3 corner = blocks[brick].xyz * BRICK;
        for (int axis = 0; axis < 3; axis++) {
            atomic_min(census + LOW + axis, COMPONENT(corner.xyzz, axis));
            atomic_max(census + HIGH + axis, COMPONENT(corner.xyzz, axis) + BRICK);
        }
        for (int level = 0; level < LEVELS; level++) {
            uint bit = level_bit(corner, level);
            atomic_or(levels + bit / 32, 1u << bit % 32);
        }
    }
}

// Spreads each particle's volume over its 64 nodes, or in later rounds what `weigh` has added to it.
// Four work-items share a particle, one for each node along x, so that a GPU can merge their atomics.
kernel void deposit(PARTICLE_PARAMS, int round, global const float2 *volumes, global const uint2 *table, uint slots, volatile global uint *sums) {
    size_t i = get_global_id(0) / 4;
    int x = get_global_id(0) % 4;
    float3 at;
    float radius;
    if (i >= count || (round > 0 && volumes[i].y == 0) || !place(&at, &radius, i, PARTICLE_ARGS)) return;
    int3 cell = cell_of(at);
    float3 within = at - convert_float3(cell);
    float4 along_x = spline(within.x), along_y = spline(within.y), along_z = spline(within.z);
    float amount = ONE * (round > 0 ? volumes[i].y : volume_of(radius)) * COMPONENT(along_x, x);
    int3 first = cell + (int3)(x - 1, -1, -1), last = first + (int3)(0, 3, 3);
    int3 low = (first - 2) >> BRICK_SHIFT, high = (last + 1) >> BRICK_SHIFT;
    EACH_BLOCK(block, low, high) {
        uint brick = find_brick(block, table, slots);
        if (brick == NO_BRICK) continue;
        int3 start = first - block * BRICK + 1;
        for (int z = 0; z < 4; z++) {
            for (int y = 0; y < 4; y++) {
                int3 node = start + (int3)(0, y, z);
                uint share = amount * COMPONENT(along_y, y) * COMPONENT(along_z, z) + 0.5f;
                if (share > 0 && (uint)node.y < NODES && (uint)node.z < NODES) atomic_add(sums + index_in(brick, node, NODES), share);
            }
        }
    }
}

// The spline spreads a drop or a thin sheet so widely that it would have no surface. So a particle in
// too thin a place gains volume, until a lone one is a ball of about its own radius.
// `volumes` has each particle's volume so far, and its last gain.
kernel void weigh(PARTICLE_PARAMS, int round, global float2 *volumes, global const uint2 *table, uint slots, global const uint *sums) {
    size_t i = get_global_id(0);
    float3 at;
    float radius;
    if (i >= count || (round > 1 && volumes[i].y == 0)) return;
    float volume = round > 1 ? volumes[i].x : 0;
    volumes[i] = 0;
    if (!place(&at, &radius, i, PARTICLE_ARGS)) return;
    int3 cell = cell_of(at);
    uint brick = find_brick(cell >> BRICK_SHIFT, table, slots);
    if (brick == NO_BRICK) return;

    float3 within = at - convert_float3(cell);
    float4 along_y = spline(within.y), along_z = spline(within.z), row = 0;
    global const uint *first = sums + index_in(brick, cell & (BRICK - 1), NODES);
    for (int z = 0; z < 4; z++)
        for (int y = 0; y < 4; y++) row += convert_float4(vload4(0, first + (z * NODES + y) * NODES)) * (COMPONENT(along_y, y) * COMPONENT(along_z, z));
    float density = fmax(sum4(row * spline(within.x)), 1.0f) / ONE;

    // Spread and read back, a particle is nearly a Gaussian with a variance of 2/3, whose peak is this for a volume of 1.
    const float peak = 0.11f;
    float wanted = SURFACE * native_exp(0.75f * fmax(radius * radius, 0.1f));
    volume = fmax(volume, volume_of(radius));
    float gain = clamp(volume * (wanted / density - 1), 0.0f, wanted / peak * 1.2f);
    volumes[i] = (float2)(volume + gain, gain);
}

#ifdef BY_TYPE
// Adds each particle's colour to its eight nodes, with their weights in w. Each of four work-items takes one channel.
kernel void dye(PARTICLE_PARAMS, COLOR_PARAMS, global const uint2 *table, uint slots, global uint4 *dyes) {
    size_t i = get_global_id(0) / 4;
    int channel = get_global_id(0) % 4;
    float3 at;
    float radius;
    if (!place(&at, &radius, i, PARTICLE_ARGS)) return;
    float4 color = (float4)(clamp(color_of(i, COLOR_ARGS).xyz, 0.0f, 1.0f), 1);
    float amount = ONE * COMPONENT(color, channel);
    int3 first = cell_of(at / 2);
    float3 within = at / 2 - convert_float3(first);
    int3 low = (first - 1) >> (BRICK_SHIFT - 1), high = (first + 1) >> (BRICK_SHIFT - 1);
    EACH_BLOCK(block, low, high) {
        uint brick = find_brick(block, table, slots);
        if (brick == NO_BRICK) continue;
        for (int corner = 0; corner < 8; corner++) {
            int3 far = (int3)(corner, corner >> 1, corner >> 2) & 1, node = first + far - block * (BRICK / 2);
            if ((uint)node.x >= DYE_NODES || (uint)node.y >= DYE_NODES || (uint)node.z >= DYE_NODES) continue;
            float3 weight = select(1 - within, within, far != 0);
            atomic_add((volatile global uint *)(dyes + index_in(brick, node, DYE_NODES)) + channel, (uint)(amount * weight.x * weight.y * weight.z + 0.5f));
        }
    }
}
#endif

// Turns the sums into the bits of floats, where they lie.
kernel void finish(global const int *census, int room, global uint *sums) {
    EACH_BRICK(brick) {
        global uint *own = sums + (size_t)brick * CUBED(NODES);
        EACH_OF(k, CUBED(NODES)) own[k] = as_uint(fmin(own[k] / ONE, DENSEST));
    }
}

// The weights that take four nodes to one of the Bézier points of their cell.
float4 bezier(int point) { return (point == 0 ? (float4)(1, 4, 1, 0) : point == 1 ? (float4)(0, 4, 2, 0) : point == 2 ? (float4)(0, 2, 4, 0) : (float4)(0, 1, 4, 1)) / 6; }

// The density in a cell lies between the least and the greatest of its Bézier points.
int kind_of(const Patch *patch) {
    float4 least = DENSEST, greatest = 0;
    for (int z = 0; z < 4; z++) {
        float16 plane = blend_planes(patch, bezier(z));
        for (int y = 0; y < 4; y++) {
            float4 row = blend_rows(plane, bezier(y));
            float4 points = (row.xyyy * (float4)(1, 4, 2, 1) + row.yzzz * (float4)(4, 2, 4, 4) + (float4)(row.z, 0, 0, row.w)) / 6;
            least = min(least, points);
            greatest = max(greatest, points);
        }
    }
    return all(greatest < SURFACE) ? DRY : all(least >= SURFACE) ? WET : MIXED;
}

kernel void classify(global const int *census, int room, global const float *nodes, global uchar *kinds, volatile global uint *summaries) {
    EACH_BRICK(brick) {
        uint summary = 0;
        EACH_OF(k, CUBED(BRICK)) {
            int3 cell = (int3)(k, k / BRICK, k / (BRICK * BRICK)) % BRICK;
            Patch patch = patch_at(nodes, brick, cell);
            int kind = kind_of(&patch);
            kinds[kind_index(brick, cell)] = kind;
            summary |= kind << 3 * index_in(0, cell / (BRICK / 2), 2);
        }
        atomic_or(summaries + brick, summary);
    }
}

// The density at a node that is counted from a brick's first, and may lie one beyond its last or first.
float node_near(uint brick, int3 node, global const int4 *blocks, global const uint2 *table, uint slots, global const float *nodes) {
    int3 step = (node < 0) - (node >= NODES);
    if (step.x | step.y | step.z) brick = find_brick(blocks[brick].xyz + step, table, slots);
    return brick == NO_BRICK ? 0 : nodes[index_in(brick, node - step * BRICK, NODES)];
}

// Blurs the density by 1, 2, 1 along each axis, for the normals. That takes out the grid's own steps, which would
// ripple a slanting surface, while the outlines of drops stay as sharp as they are.
kernel void blur(global const int *census, int room, global const int4 *blocks, global const uint2 *table, uint slots,
                 global const float *nodes, global float *blurred) {
    EACH_BRICK(brick) {
        EACH_OF(k, CUBED(NODES)) {
            int3 node = (int3)(k, k / NODES, k / (NODES * NODES)) % NODES;
            float sum = 0;
            for (int z = -1; z <= 1; z++)
                for (int y = -1; y <= 1; y++)
                    for (int x = -1; x <= 1; x++) sum += node_near(brick, node + (int3)(x, y, z), blocks, table, slots, nodes) * (2 - x * x) * (2 - y * y) * (2 - z * z);
            blurred[index_in(brick, node, NODES)] = sum / 64;
        }
    }
}
