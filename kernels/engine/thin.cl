// Copies evenly spaced cells of a 2D field that is too large for OpenGL, into a field of `kept` cells.

#include "units.h"

#ifdef SOURCE_TYPE
#define PARAMS SOURCE_PARAMS
#define READ(c) SAMPLE_CELL(SOURCE, c)
#else
#define PARAMS BY_TYPE by, float by_unit
#define READ(c) JOIN(convert_, TO)(BY_CELL(c, by_unit))
#endif

kernel void thin(PARAMS, int3 cells, int2 kept, global TO *to) {
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (any(at >= kept)) return;
    long2 middle = convert_long2(2 * at + 1) * convert_long2(cells.xy) / convert_long2(2 * kept);
    int3 cell = (int3)(convert_int2(middle), 0);
    to[at.y * kept.x + at.x] = READ(cell);
}
