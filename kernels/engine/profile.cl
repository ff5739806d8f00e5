// Samples a field at evenly spaced points of a line. The points are in cells, whose middles are at whole numbers.

#include "units.h"

#ifdef DOUBLES
#define VALUE(c) pick_double(SOURCE_EXACT_CELL(c), SOURCE_COMPONENT)
#else
#define VALUE(c) PICK(convert_float4(SOURCE_EXACT_CELL(c)), SOURCE_COMPONENT)
#endif

// A point outside the field gives NaN. A cell that has no weight is not read, so its NaN does not spread.
kernel void profile(SOURCE_TYPE source, int3 cells, float3 start, float3 stride, int count, global REAL *values) {
    int i = get_global_id(0);
    if (i >= count) return;
    float3 p = start + (float)i * stride, last = convert_float3(cells - 1);
    if (any(p < -0.501f) || any(p > last + 0.501f)) {
        values[i] = NAN;
        return;
    }
    p = clamp(p, (float3)0, last);
    int3 low = convert_int3(p);
    float3 beyond = p - convert_float3(low);
    REAL sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        int3 side = (int3)(corner & 1, corner >> 1 & 1, corner >> 2);
        float3 weights = select(1 - beyond, beyond, side == 1);
        float weight = weights.x * weights.y * weights.z;
        int3 cell = min(low + side, cells - 1);
        if (weight > 0) sum += weight * VALUE(cell);
    }
    values[i] = sum;
}
