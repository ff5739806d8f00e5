// Notes whether any element of a buffer of RGBA has an alpha, and whether any has a colour.

#include "field.h"

kernel void look(BY_TYPE by, int3 cells, volatile global uint *found) {
    int3 cell = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    float4 color = BY_CELL(cell, 0);
    if (color.w > 0) atomic_or(found, 1);
    if (any(color.xyz > 0)) atomic_or(found + 1, 1);
}
