// Follows rays through the grid of liquid_grid.h to the liquid's surface. Their directions have length 1.

#pragma once
#include "clip.h"
#include "liquid_grid.h"

#define GRID_PARAMS                                                                                                   \
    global const float4 *frame, global const int *census, global const uint2 *table, uint slots, global const uint *levels, \
        global const uint *summaries, global const uchar *kinds, global const float *nodes, global const float *blurred, \
        global const uint4 *dyes, float16 clip
#define GRID_ARGS frame, census, table, slots, levels, summaries, kinds, nodes, blurred, dyes, clip

// A ray gives up after so many boxes.
#define MOST_BOXES 2000
#define UNKNOWN INFINITY

float3 along(Ray ray, float distance) { return ray.origin + distance * ray.direction; }

bool is_wet(float3 point, GRID_PARAMS) {
    int3 cell = cell_of(point);
    uint brick = find_brick(cell >> BRICK_SHIFT, table, slots);
    if (brick == NO_BRICK) return false;
    Patch patch = patch_at(nodes, brick, cell);
    return density_in(&patch, point - convert_float3(cell)) > SURFACE;
}

// The unit normal that points out of the liquid, at or near its surface.
float3 normal_at(float3 point, GRID_PARAMS) {
    int3 cell = cell_of(point);
    uint brick = find_brick(cell >> BRICK_SHIFT, table, slots);
    if (brick == NO_BRICK) return 0;
    Patch patch = patch_at(blurred, brick, cell);
    return -unit(gradient_in(&patch, point - convert_float3(cell)));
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

// The part of a ray that is within the bounds of the bricks, and not clipped. It is empty unless x < y.
float2 through_liquid(Ray ray, GRID_PARAMS) {
    if (census[LOW] > census[HIGH]) return 0;
    float2 span = through_box(ray, convert_float3(vload3(0, census + LOW)), convert_float3(vload3(0, census + HIGH)));
    Ray in_world = {from_grid(ray.origin, *frame), ray.direction * frame->w};
    float2 kept = kept_span(in_world, clip);
    return (float2)(max(span.x, kept.x), fmin(span.y, kept.y));
}

// The normal of the cut that a point lies on, turned to face a direction.
#ifdef CLIP
#define CUTS 1
float3 facing_cut(float3 point, float3 direction, GRID_PARAMS) {
    float3 normal = cut_normal(from_grid(point, *frame), clip);
    return dot3(normal, direction) > 0 ? -normal : normal;
}
#else
#define CUTS 0
#define CAPS 1
float3 facing_cut(float3 point, float3 direction, GRID_PARAMS) { return -direction; }
#endif

// How far the density is past the surface's, for a ray that is inside the liquid or outside it.
float excess(const Patch *patch, Ray ray, float distance, bool inside) {
    float over = density_in(patch, along(ray, distance)) - SURFACE;
    return inside ? -over : over;
}

// Where a ray first crosses the surface within a length, or infinity. It starts in the cell, and is measured from its corner.
// `last_excess` is that at its start, if the cell before has found it, and becomes that at its end.
float cross_cell(const Patch *patch, Ray ray, float length, bool inside, float *last_excess) {
    float start = *last_excess == UNKNOWN ? excess(patch, ray, 0, inside) : *last_excess;
    if (start > 0) return 0;
    float middle = excess(patch, ray, length / 2, inside), end = excess(patch, ray, length, inside);
    *last_excess = end;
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
        size_t index = kind_index(brick, within);
        box.kind = kinds[index];
        box.shift = box.kind != MIXED && ((global const ulong *)kinds)[index / 8] == box.kind * 0x0101010101010101ul;
    } else if (summary != box.kind * EACH_OCTANT) {
        box.shift = BRICK_SHIFT - 1;
    }
    return box;
}

// A ray's way from box to box.
typedef struct {
    int3 forward;   // It is true on the axes along which the ray rises.
    float3 inverse; // This is one over its direction.
    int3 cell;      // The ray is in this cell, at `distance`.
    uint brick;
    float distance;
} Walk;

// Takes a walk out of the box that it is in. The next cell is found in whole numbers, so that rounding can neither stall it nor turn it back.
void leave_box(Walk *w, int shift, Ray ray, global const uint2 *table, uint slots) {
    int3 cell = w->cell, low = cell & -(1 << shift), high = low + (1 << shift);
    float3 exits = (convert_float3(select(low, high, w->forward)) - ray.origin) * w->inverse;
    float exit = min(exits.x, min(exits.y, exits.z));
    w->distance = max(w->distance, exit);
    int3 reached = cell;
    if (shift > 0) reached = clamp(cell_of(along(ray, exit)), select(low, cell, w->forward), select(cell, high - 1, w->forward));
    w->cell = select(reached, select(low - 1, high, w->forward), exits == exit);
    int3 moved = (w->cell ^ cell) >> BRICK_SHIFT;
    if (moved.x | moved.y | moved.z) w->brick = find_brick(w->cell >> BRICK_SHIFT, table, slots);
}

// Where a ray next enters the liquid, or leaves it if it is inside, within a span. It is infinity if it does not.
float next_crossing(Ray ray, float2 span, bool inside, GRID_PARAMS) {
    if (!(span.x < span.y)) return INFINITY;
    Walk w;
    w.forward = ray.direction >= 0;
    w.inverse = 1 / select(min(ray.direction, -1e-20f), max(ray.direction, 1e-20f), w.forward);
    w.cell = cell_of(along(ray, span.x));
    w.brick = find_brick(w.cell >> BRICK_SHIFT, table, slots);
    w.distance = span.x;
    int boxes = 0, own_kind = inside ? WET : DRY;
    float last_excess = UNKNOWN;
    // The quick steps have a loop of their own, so that the rays of a GPU's group do the slow ones together.
    while (true) {
        Box box = box_round(w.cell, w.brick, GRID_ARGS);
        while (box.kind == own_kind && w.distance < span.y && boxes++ < MOST_BOXES) {
            leave_box(&w, box.shift, ray, table, slots);
            box = box_round(w.cell, w.brick, GRID_ARGS);
            last_excess = UNKNOWN;
        }
        if (!(w.distance < span.y) || boxes++ >= MOST_BOXES) return INFINITY;
        if (box.kind != MIXED) return w.distance;

        Patch patch = patch_at(nodes, w.brick, w.cell);
        Ray in_cell = {along(ray, w.distance) - convert_float3(w.cell), ray.direction};
        float entry = w.distance;
        leave_box(&w, 0, ray, table, slots);
        float crossing = entry + cross_cell(&patch, in_cell, w.distance - entry, inside, &last_excess);
        if (crossing < INFINITY) return crossing < span.y ? crossing : INFINITY;
    }
}
