// Copies the part of a 2D field that a view shows, for a field that is too large for OpenGL to read.
// Each of its `count` cells stands for a block of `stride` cells from `first` on, and has the middle one's contents.

#include "units.h"

#ifdef SOURCE_TYPE
#define PARAMS SOURCE_PARAMS
#define READ(c) SAMPLE_CELL(SOURCE, c)
#else
#define PARAMS BY_TYPE by, float by_unit
#define READ(c) JOIN(convert_, TO)(BY_CELL(c, by_unit))
#endif

kernel void excerpt(PARAMS, int3 cells, long2 first, long2 stride, int2 count, global TO *to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (any(at >= count)) return;
    long2 middle = min(first + convert_long2(at) * stride + stride / 2, convert_long2(cells.xy - 1));
    int3 cell = (int3)(convert_int2(middle), 0);
    to[at.y * count.x + at.x] = READ(cell);
}
