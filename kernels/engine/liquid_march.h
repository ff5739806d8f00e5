// Follows rays through the grid of liquid_grid.h to the liquid's surface. Their directions have length 1.

#pragma once
#include "liquid_grid.h"
#include "view.h"

#define GRID_PARAMS                                                                                                   \
    global const float4 *frame, global const int *census, global const uint2 *table, uint slots, global const uint *levels, \
        global const uint *summaries, global const uchar *kinds, global const float *nodes, global const uint4 *dyes
#define GRID_ARGS frame, census, table, slots, levels, summaries, kinds, nodes, dyes

// A ray gives up after so many boxes.
#define MOST_BOXES 2000

float3 along(Ray ray, float distance) { return ray.origin + distance * ray.direction; }

// The density at a point, in w, and its gradient.
float4 density_at(float3 point, GRID_PARAMS) {
    int3 cell = cell_of(point);
    uint brick = find_brick(cell >> BRICK_SHIFT, table, slots);
    if (brick == NO_BRICK) return 0;
    Patch patch = patch_at(nodes, brick, cell);
    float3 within = point - convert_float3(cell);
    return (float4)(gradient_in(&patch, within), density_in(&patch, within));
}

// The mean colour of the particles round a point. It is white where there are none.
float3 dye_at(float3 point, GRID_PARAMS) {
    int3 first = cell_of(point / 2);
    uint brick = find_brick(first >> (BRICK_SHIFT - 1), table, slots);
    if (brick == NO_BRICK) return 1;
    float3 within = point / 2 - convert_float3(first);
    float4 sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int3 far = (int3)(corner, corner >> 1, corner >> 2) & 1;
        float3 weight = select(1 - within, within, far != 0);
        sum += convert_float4(dyes[index_in(brick, (first & (BRICK / 2 - 1)) + far, DYE_NODES)]) * (weight.x * weight.y * weight.z);
    }
    return sum.w > 0 ? sum.xyz / sum.w : 1;
}

// The part of a ray that is within the bounds of the bricks. It is empty unless x < y.
float2 through_bricks(Ray ray, global const int *census) {
    if (census[LOW] > census[HIGH]) return 0;
    return through_box(ray, convert_float3(vload3(0, census + LOW)), convert_float3(vload3(0, census + HIGH)));
}

// How far the density is past the surface's, for a ray that is inside the liquid or outside it.
float excess(const Patch *patch, Ray ray, float distance, bool inside) {
    float over = density_in(patch, along(ray, distance)) - SURFACE;
    return inside ? -over : over;
}

// Where a ray first crosses the surface within a length, or infinity. It starts in the cell, and is measured from its corner.
float cross_cell(const Patch *patch, Ray ray, float length, bool inside) {
    float start = excess(patch, ray, 0, inside), middle = excess(patch, ray, length / 2, inside), end = excess(patch, ray, length, inside);
    if (start > 0) return 0;
    // Each of these is a distance and its excess. The crossing will lie between them.
    float2 before = (float2)(0, start), after = (float2)(length / 2, middle);
    if (middle <= 0 && end > 0) {
        before = after;
        after = (float2)(length, end);
    } else if (middle <= 0) {
        // A ray that grazes the surface may cross it and come back between the samples. It does so near their parabola's top.
        float bend = start - 2 * middle + end, top = (start - end) / (2 * bend);
        if (!(bend < 0 && top > -1 && top < 1)) return INFINITY;
        after.x = length / 2 * (1 + top);
        after.y = excess(patch, ray, after.x, inside);
        if (after.y <= 0) return INFINITY;
    }
    // Two halvings make the stretch straight enough for false position.
    for (int i = 0; i < 4; i++) {
        float distance = before.x + (after.x - before.x) * (i < 2 ? 0.5f : before.y / (before.y - after.y));
        float2 tried = (float2)(distance, excess(patch, ray, distance, inside));
        if (tried.y > 0) after = tried;
        else before = tried;
    }
    return before.x + (after.x - before.x) * before.y / (before.y - after.y);
}

// A cube of cells that are all of one kind. Its side is 2 to the power of shift, and divides its corner.
typedef struct {
    int kind, shift;
} Box;

// The largest such cube that is known round a cell.
Box box_round(int3 cell, uint brick, GRID_PARAMS) {
    Box box = {DRY, BRICK_SHIFT};
    if (brick == NO_BRICK) {
        for (int level = 0; level < LEVELS; level++) {
            uint bit = level_bit(cell, level);
            if (levels[bit / 32] >> bit % 32 & 1) break;
            box.shift = level_shift(level);
        }
        return box;
    }
    uint summary = summaries[brick];
    int3 within = cell & (BRICK - 1);
    box.kind = summary >> 3 * index_in(0, within >> (BRICK_SHIFT - 1), 2) & 7;
    if (box.kind != DRY && box.kind != WET) {
        box.kind = kinds[index_in(brick, within, BRICK)];
        box.shift = 0;
    } else if (summary != box.kind * EACH_OCTANT) {
        box.shift = BRICK_SHIFT - 1;
    }
    return box;
}

// Where a ray next enters the liquid, or leaves it if it is inside, within a span. It is infinity if it does not.
float next_crossing(Ray ray, float2 span, bool inside, GRID_PARAMS) {
    if (!(span.x < span.y)) return INFINITY;
    int3 forward = ray.direction >= 0;
    float3 inverse = 1 / select(min(ray.direction, -1e-20f), max(ray.direction, 1e-20f), forward);
    float distance = span.x;
    int3 cell = cell_of(along(ray, distance)), block = cell >> BRICK_SHIFT;
    uint brick = find_brick(block, table, slots);
    for (int boxes = 0; boxes < MOST_BOXES && distance < span.y; boxes++) {
        Box box = box_round(cell, brick, GRID_ARGS);
        if (box.kind == (inside ? DRY : WET)) return distance;
        int3 low = cell & -(1 << box.shift), high = low + (1 << box.shift);
        float3 exits = (convert_float3(select(low, high, forward)) - ray.origin) * inverse;
        float exit = min(exits.x, min(exits.y, exits.z));
        if (box.kind == MIXED && exit > distance) {
            Patch patch = patch_at(nodes, brick, cell);
            Ray in_cell = {along(ray, distance) - convert_float3(cell), ray.direction};
            float crossing = distance + cross_cell(&patch, in_cell, exit - distance, inside);
            if (crossing < INFINITY) return crossing < span.y ? crossing : INFINITY;
        }
        // The next cell is found in whole numbers, so that rounding can neither stall the ray nor turn it back.
        distance = max(distance, exit);
        int3 reached = clamp(cell_of(along(ray, distance)), select(low, cell, forward), select(cell, high - 1, forward));
        cell = select(reached, select(low - 1, high, forward), exits == exit);
        int3 moved = (cell >> BRICK_SHIFT) ^ block;
        if (moved.x | moved.y | moved.z) {
            block = cell >> BRICK_SHIFT;
            brick = find_brick(block, table, slots);
        }
    }
    return INFINITY;
}
