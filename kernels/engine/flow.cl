// Arrows and streamlines of a vector field, as vertices in the view's units. `elements` gets what
// the layer's colour reads at each.

#include "color.h"
#include "range.h"

#define FLOW_PARAMS SOURCE_PARAMS, FIELD_PARAMS
#define FLOW_ARGS SOURCE_ARGS, FIELD_ARGS

// The vector at a point, scaled by its units.
float3 flow(float3 point, FLOW_PARAMS) {
    float3 p = to_cells(point, FIELD_ARGS);
    CORNERS_ROUND(float4, VECTOR_CELL, SOURCE, p);
    float4 v = TRILINEAR(AS_IT_IS);
    return (float3)(v.xy, DIMS == 3 ? v.z : 0);
}

// A point by its share of the box.
float3 within(float3 share, FIELD_PARAMS) { return mix(low, high, (float3)(share.xy, DIMS == 3 ? share.z : 0)); }

#ifdef ARROWS

// The vectors' units give the arrows' lengths. If they are automatic, `longest` is that of the longest arrow.
kernel void arrows(FLOW_PARAMS, COLOR_PARAMS, int3 grid, global float4 *vertices, global float4 *elements
#ifdef LONGEST
                   , float longest
#endif
) {
    int i = get_global_id(0);
    int3 c = (int3)(i % grid.x, i / grid.x % grid.y, i / grid.x / grid.y);
    float3 point = within((convert_float3(c) + 0.5f) / convert_float3(grid), FIELD_ARGS);
#ifdef LONGEST
    float scale = longest / ((global const Range *)source_units)->top;
#else
    float scale = SOURCE_UNITS.slope;
#endif
    float3 reach = flow(point, FLOW_ARGS) * scale / 2;
    vertices[2 * i] = (float4)(point - reach, 1);
    vertices[2 * i + 1] = (float4)(point + reach, 1);
    elements[2 * i] = elements[2 * i + 1] = element_at(to_cells(point, FIELD_ARGS), cells, COLOR_ARGS);
}

#else

float3 heading(float3 point, FLOW_PARAMS) {
    float3 v = flow(point, FLOW_ARGS);
    return normalize(v * tamer(v));
}

// One work-item follows one seed one way, by Runge-Kutta steps of equal length. A line has
// `steps` vertices on each side of its seed; past its end they are NaN, and are not drawn.
kernel void streamlines(FLOW_PARAMS, COLOR_PARAMS, int steps, float reach, global float4 *vertices, global float4 *elements
#ifdef SEEDS_TYPE
                        , SEEDS_TYPE seeds, float8 world
#endif
) {
    uint line = get_global_id(0) / 2;
    int way = get_global_id(0) % 2 ? 1 : -1;
#ifdef SEEDS_TYPE
    float3 point = PLACE(SEEDS, line);
    if (DIMS == 2) point.z = low.z;
#else // Roberts' additive sequence covers the box evenly for any count
    uint3 turn = DIMS == 2 ? (uint3)(3242174889u, 2447445414u, 0) : (uint3)(3518319155u, 2882110345u, 2360945575u);
    float3 point = within(convert_float3((turn * (line + 1) + 0x80000000u) >> 8) * 0x1p-24f, FIELD_ARGS);
#endif
    float h = way * reach / (2 * steps);
    for (int i = 0; i <= steps; i++) {
        float3 p = to_cells(point, FIELD_ARGS);
        if (!all(p >= 0 && p <= convert_float3(cells))) point = NAN;
        if (i > 0 || way > 0) {
            size_t at = (size_t)line * (2 * steps + 1) + (steps + way * i);
            vertices[at] = (float4)(point, 1);
            elements[at] = element_at(p, cells, COLOR_ARGS);
        }
        float3 k1 = heading(point, FLOW_ARGS), k2 = heading(point + h / 2 * k1, FLOW_ARGS);
        float3 k3 = heading(point + h / 2 * k2, FLOW_ARGS), k4 = heading(point + h * k3, FLOW_ARGS);
        point = dot(k1, k4) > 0 ? point + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4) : (float3)NAN; // it ends in a sink
    }
}

#endif
