// A derived quantity of a field, by central differences, and one-sided ones at its faces. It is in the
// scene's own units, as doubles for a field of doubles and otherwise as floats.

#include "units.h"

#define gradient 0
#define divergence 1
#define vorticity 2
#define q 3

#ifdef DOUBLES
#define REAL double
#define PICK_REAL pick_double
#else
#define REAL float
#define PICK_REAL PICK
#endif
#define REAL4 JOIN(REAL, 4)

// The change of the field along an axis, per unit of the scene. There are density × scale cells to such
// a unit, which may be more than a float holds.
REAL4 slope(SOURCE_TYPE source, int3 cells, int3 c, int3 axis, REAL density, REAL scale) {
    int3 a = max(c - axis, 0), b = min(c + axis, cells - 1), apart = b - a;
    JOIN(SOURCE_EXACT, 4) from = SOURCE_EXACT_CELL(a), to = SOURCE_EXACT_CELL(b);
    REAL4 change = DIFFERENCE(SOURCE, to, from);
#if QUANTITY == gradient && SOURCE_COMPONENT < 0
    change = PICK_REAL(to, SOURCE_COMPONENT) - PICK_REAL(from, SOURCE_COMPONENT);
#elif QUANTITY == gradient
    change = COMPONENT(change, SOURCE_COMPONENT);
#endif
    return change * scale * density / max(apart.x + apart.y + apart.z, 1);
}

kernel void differentiate(SOURCE_TYPE source, int3 cells, JOIN(REAL, 3) density, REAL scale, global REAL *out) {
    int3 c = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    if (c.x >= cells.x || c.y >= cells.y) return;
    REAL4 dx = slope(source, cells, c, (int3)(1, 0, 0), density.x, scale), dy = slope(source, cells, c, (int3)(0, 1, 0), density.y, scale);
    REAL4 dz = DIMS == 3 ? slope(source, cells, c, (int3)(0, 0, 1), density.z, scale) : (REAL4)0;
    REAL4 curl = (REAL4)(dy.z - dz.y, dz.x - dx.z, dx.y - dy.x, 0), rise = (REAL4)(dx.x, dy.x, dz.x, 0);
    REAL value = PICK_REAL(rise, -1);
    if (QUANTITY == divergence) value = dx.x + dy.y + dz.z;
    if (QUANTITY == vorticity) value = DIMS == 2 ? curl.z : PICK_REAL(curl, SOURCE_COMPONENT);
    // Half of rotation squared less strain squared.
    if (QUANTITY == q) value = -(dx.x * dx.x + dy.y * dy.y + dz.z * dz.z) / 2 - dx.y * dy.x - dx.z * dz.x - dy.z * dz.y;
    out[CELL_INDEX(c)] = value;
}
