// The heights of a surface's mesh, where that has fewer vertices than the field has cells.

#include "field.h"

// Where a vertex lies, in cells. shaders/surface.glsl is the same.
float3 vertex_place(int2 vertex, int2 quads, int3 cells) {
    float2 share = convert_float2(clamp(vertex, (int2)0, quads)) / convert_float2(quads);
    return (float3)(0.5f + share * convert_float2(cells.xy - 1), 0);
}

// A vertex has the sample at its place. But if one of the cells nearest to it is a peak or a pit that
// lies beyond it and all its neighbours, it has that cell's, which the mesh would otherwise lose.
kernel void heights(SOURCE_PARAMS, int3 cells, int2 quads, global float *samples) {
    int2 vertex = (int2)(get_global_id(0), get_global_id(1));
    if (any(vertex > quads)) return;
    float3 place = vertex_place(vertex, quads, cells);
    float own = scalar_at(SOURCE_ARGS, cells, place), highest = own, lowest = own;
    for (int k = 0; k < 9; k++) {
        float neighbour = scalar_at(SOURCE_ARGS, cells, vertex_place(vertex + (int2)(k % 3 - 1, k / 3 - 1), quads, cells));
        highest = fmax(highest, neighbour);
        lowest = fmin(lowest, neighbour);
    }
    float2 reach = convert_float2(cells.xy - 1) / convert_float2(2 * quads);
    int2 first = max(convert_int2(place.xy - reach), 0), last = min(convert_int2(place.xy + reach), cells.xy - 1);
    float height = own, beyond = 0;
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++) {
            float sample = SAMPLE_CELL(SOURCE, ((int3)(x, y, 0))), excess = fmax(sample - highest, lowest - sample);
            if (isfinite(sample) && excess > beyond) height = sample, beyond = excess;
        }
    samples[(size_t)vertex.y * (quads.x + 1) + vertex.x] = fabs(own) < 1e30f ? height : NAN;
}
