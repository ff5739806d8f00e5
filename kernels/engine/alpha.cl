// Notes whether any element of a buffer of RGBA has an alpha, and whether any has a colour.

#include "common.h"

kernel void look(BY_TYPE by, volatile global uint *found) {
#ifdef BY_LOAD // A buffer of particles may be too long for a cell's coordinates.
    size_t i = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
    float4 color = BY_LOAD(i, 0);
#else
    int3 cell = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    float4 color = BY_CELL(cell, 0);
#endif
    if (color.w > 0) atomic_or(found, 1);
    if (any(color.xyz > 0)) atomic_or(found + 1, 1);
}
