// A derived quantity of a field, by central differences, and one-sided ones at its faces.

#include "field.h"

#define gradient 0
#define divergence 1
#define vorticity 2
#define q 3

// The change of the field along an axis, per unit of the world.
float4 slope(SOURCE_TYPE source, FIELD_PARAMS, int3 c, int3 axis) {
    int3 a = max(c - axis, 0), b = min(c + axis, cells - 1), apart = b - a;
    float4 from = SOURCE_CELL(a, 0), to = SOURCE_CELL(b, 0);
    float4 change = QUANTITY == gradient ? (float4)(PICK(to, SOURCE_COMPONENT) - PICK(from, SOURCE_COMPONENT)) : to - from;
    return change * dot(cell_density(FIELD_ARGS), convert_float3(axis)) / max(apart.x + apart.y + apart.z, 1);
}

kernel void differentiate(SOURCE_TYPE source, FIELD_PARAMS, global float *out) {
    int3 c = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    if (c.x >= cells.x || c.y >= cells.y) return;
    float4 dx = slope(source, FIELD_ARGS, c, (int3)(1, 0, 0)), dy = slope(source, FIELD_ARGS, c, (int3)(0, 1, 0));
    float4 dz = DIMS == 3 ? slope(source, FIELD_ARGS, c, (int3)(0, 0, 1)) : (float4)0;
    float4 curl = (float4)(dy.z - dz.y, dz.x - dx.z, dx.y - dy.x, 0);
    float value = length((float3)(dx.x, dy.x, dz.x));
    if (QUANTITY == divergence) value = dx.x + dy.y + dz.z;
    if (QUANTITY == vorticity) value = DIMS == 2 ? curl.z : PICK(curl, SOURCE_COMPONENT);
    // Half of rotation squared less strain squared.
    if (QUANTITY == q) value = -(dx.x * dx.x + dy.y * dy.y + dz.z * dz.z) / 2 - dx.y * dy.x - dx.z * dz.x - dy.z * dz.y;
    out[CELL_INDEX(c)] = value;
}
