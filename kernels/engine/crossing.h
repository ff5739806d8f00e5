// Where a ray crosses a level of a 3D field. It visits every cube that it passes through, whose corners are the
// middles of eight cells. Within one, the field along the ray is a cubic, so no crossing is missed.
// It passes in one step through a brick of BRICK³ cubes that is all on one side of the level.

#pragma once
#include "bricks.h"

// Interpolates two polynomials in s at the place from + s * by. Their coefficients start with the constant.
float4 blend(float4 a, float4 b, float from, float by) { return a + (b - a) * from + (float4)(0, (b - a).xyz) * by; }

float evaluate(float4 f, float s) { return ((f.w * s + f.z) * s + f.y) * s + f.x; }

// The first s from 0 to 1 at which a cubic leaves the side that it starts on, or -1.
float first_crossing(float4 f) {
    // It is monotonic between its extremes. One that it lacks is NaN or infinite, and so goes to an end.
    float k = -(f.z + copysign(sqrt(f.z * f.z - 3 * f.w * f.y), f.z));
    float2 turns = fmin(fmax((float2)(k / (3 * f.w), f.y / k), 0.0f), 1.0f);
    bool below = f.x < 0;
    float near = 0, far = fmin(turns.x, turns.y);
    if ((evaluate(f, far) < 0) == below) near = far, far = fmax(turns.x, turns.y);
    if ((evaluate(f, far) < 0) == below) near = far, far = 1;
    if ((evaluate(f, far) < 0) == below) return -1;
    for (int i = 0; i < 5; i++) {
        float middle = (near + far) / 2;
        if ((evaluate(f, middle) < 0) == below) {
            near = middle;
        } else {
            far = middle;
        }
    }
    float before = evaluate(f, near), after = evaluate(f, far);
    return mix(near, far, fmin(fmax(before / (before - after), 0.0f), 1.0f));
}

// Looks for a crossing in the cube from a to b, on the path from + s * by, and gives its s or -1. `side`
// is the side that the ray is on. `plain` is set if all of the cube is on that side.
float cross_cube(int3 a, int3 b, float3 from, float3 by, int *side, bool *plain, SOURCE_PARAMS, int3 cells, float level) {
    CORNERS(float, SAMPLE_CELL, SOURCE, a, b);
    float8 v = (float8)(v000, v100, v010, v110, v001, v101, v011, v111) - level;
    int came_from = *side;
    if (any(isnan(v))) {
        *side = UNKNOWN;
        return -1;
    }
    float4 f = v.s0;
    *plain = all(v < 0) || all(v >= 0);
    if (!*plain) {
        v = clamp(v, -1e37f, 1e37f);
        float4 size = fmax(fabs(v.lo), fabs(v.hi));
        v *= 1 / fmax(fmax(fmax(size.x, size.y), fmax(size.z, size.w)), FLT_MIN); // so that its squares are floats too
        float4 at = mix(v.even, v.odd, from.x), rate = (v.odd - v.even) * by.x;
        f = blend(blend((float4)(at.x, rate.x, 0, 0), (float4)(at.y, rate.y, 0, 0), from.y, by.y),
                  blend((float4)(at.z, rate.z, 0, 0), (float4)(at.w, rate.w, 0, 0), from.y, by.y), from.z, by.z);
    }
    *side = f.x < 0 ? BELOW : ABOVE;
    if (came_from != UNKNOWN && came_from != *side) return 0; // the crossing is on the face between two cubes
    return *plain ? -1 : first_crossing(f);
}

// A walk along start + t * way, through a grid of boxes that are 1 wide.
typedef struct {
    int3 box, count, backwards; // backwards is -1 on the axes along which it goes down
    float3 ahead, inverse;
    float next; // the t at which it leaves the box
    int3 axis;  // -1 on the axis along which it does
} Walk;

void find_exit(Walk *w) {
    float3 leave = (convert_float3(w->box) + w->ahead) * w->inverse;
    int x = leave.x <= leave.y && leave.x <= leave.z, y = !x && leave.y <= leave.z;
    w->next = x ? leave.x : y ? leave.y : leave.z;
    w->axis = -(int3)(x, y, !x && !y);
}

Walk begin_walk(float3 start, float3 way, float t, int3 count) {
    Walk w;
    w.box = clamp(convert_int3(start + t * way), (int3)0, count - 1);
    w.count = count;
    w.backwards = way < 0;
    w.ahead = convert_float3(1 + w.backwards) - start;
    w.inverse = convert_float3(w.backwards | 1) / fmax(fabs(way), 1e-20f);
    find_exit(&w);
    return w;
}

// Goes on to the next box. It is false if that is past `end`, or outside the grid.
bool walk_on(Walk *w, float end) {
    w->box += (w->backwards | 1) & w->axis;
    if (!(w->next < end) || any(w->box < 0 | w->box >= w->count)) return false;
    find_exit(w);
    return true;
}

// The first t up to `end` at which start + t * way crosses the level, or -1. Places are in cubes.
float cross_cubes(float3 start, float3 way, float t, float end, int *side, SOURCE_PARAMS, int3 cells, float level) {
    Walk w = begin_walk(start, way, t, cells + 1);
    for (bool plain = false;;) {
        float next = fmax(fmin(w.next, end), t);
        if (!plain) {
            float s = cross_cube(max(w.box - 1, (int3)0), min(w.box, cells - 1), start + t * way - convert_float3(w.box), (next - t) * way,
                                 side, &plain, SOURCE_ARGS, cells, level);
            if (s >= 0) return mix(t, next, s);
        }
        int3 axis = w.axis;
        if (!walk_on(&w, end)) return -1;
        t = next;
        // This cube shares a face with the last, so only its opposite face is new. The box from a to b is
        // flattened to that face, and these four corners are then the face's, whichever the axis.
        int3 a = clamp(w.box - 1 - (axis & ~w.backwards), (int3)0, cells - 1), b = clamp(w.box + (axis & w.backwards), (int3)0, cells - 1);
        float4 face = (float4)(SAMPLE_CELL(SOURCE, a), SAMPLE_CELL(SOURCE, ((int3)(b.x, b.y, a.z))),
                               SAMPLE_CELL(SOURCE, ((int3)(b.x, a.y, b.z))), SAMPLE_CELL(SOURCE, ((int3)(a.x, b.y, b.z))));
        plain = plain && all(*side == BELOW ? face < level : face >= level);
    }
}

// Like cross_cubes from t = 0, but it looks only into the bricks that the surface may pass through.
float cross_bricks(float3 start, float3 way, float end, SOURCE_PARAMS, int3 cells, float level, global const uchar *bricks) {
    Walk w = begin_walk(start / BRICK, way / BRICK, 0, brick_count(cells));
    int side = UNKNOWN;
    for (float t = 0;;) {
        float next = w.next < end ? w.next : end;
        int brick = bricks[((size_t)w.box.z * w.count.y + w.box.y) * w.count.x + w.box.x];
        if (brick == UNKNOWN) {
            float hit = cross_cubes(start, way, t, next, &side, SOURCE_ARGS, cells, level);
            if (hit >= 0) return hit;
        } else if (side != UNKNOWN && side != brick) {
            return t;
        } else {
            side = brick;
        }
        if (!walk_on(&w, end)) return -1;
        t = next;
    }
}
