// A derived quantity of a field, by central differences, and one-sided ones at its faces. For a field of
// doubles it is in the scene's own units. Otherwise it is in floats, with the Coding that
// internal/plan/scalar.go chooses.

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

// The change of the field along an axis, over a length of `density` cells.
REAL4 slope(SOURCE_TYPE source, int3 cells, int3 c, int3 axis, REAL density) {
    int3 a = max(c - axis, 0), b = min(c + axis, cells - 1), apart = b - a;
    JOIN(SOURCE_EXACT, 4) from = SOURCE_EXACT_CELL(a), to = SOURCE_EXACT_CELL(b);
#if QUANTITY == gradient && SOURCE_COMPONENT < 0
    from = PICK_REAL(from, SOURCE_COMPONENT);
    to = PICK_REAL(to, SOURCE_COMPONENT);
#endif
    REAL per_cell = density / max(apart.x + apart.y + apart.z, 1);
    REAL4 change = DIFFERENCE(SOURCE, to, from) * per_cell;
#if FLOATS // The difference between small floats may be denormal, which a GPU takes for zero.
    change = select(change, (to * 64 - from * 64) * (per_cell / 64), fabs(to) + fabs(from) < 1);
#endif
#if QUANTITY == gradient && SOURCE_COMPONENT >= 0
    change = COMPONENT(change, SOURCE_COMPONENT);
#endif
    return change;
}

// Half of rotation squared less strain squared.
REAL criterion(REAL4 dx, REAL4 dy, REAL4 dz) {
    return -(dx.x * dx.x + dy.y * dy.y + dz.z * dz.z) / 2 - dx.y * dy.x - dx.z * dz.x - dy.z * dz.y;
}

#ifdef DOUBLES
#define stored_criterion criterion
#else
// A float cannot hold the square of every slope, so it holds the criterion's root, with its sign.
float stored_criterion(float4 dx, float4 dy, float4 dz) {
    float factor = tamer(fmax(fmax(fabs(dx.xyz), fabs(dy.xyz)), fabs(dz.xyz)));
    float tame = criterion(dx * factor, dy * factor, dz * factor);
    return copysign(sqrt(fabs(tame)), tame) / factor;
}
#endif

kernel void differentiate(SOURCE_TYPE source, int3 cells, JOIN(REAL, 3) density, global REAL *out) {
    int3 c = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    if (c.x >= cells.x || c.y >= cells.y) return;
    REAL4 dx = slope(source, cells, c, (int3)(1, 0, 0), density.x), dy = slope(source, cells, c, (int3)(0, 1, 0), density.y);
    REAL4 dz = DIMS == 3 ? slope(source, cells, c, (int3)(0, 0, 1), density.z) : (REAL4)0;
    REAL4 curl = (REAL4)(dy.z - dz.y, dz.x - dx.z, dx.y - dy.x, 0), rise = (REAL4)(dx.x, dy.x, dz.x, 0);
    REAL value = PICK_REAL(rise, -1);
    if (QUANTITY == divergence) value = dx.x + dy.y + dz.z;
    if (QUANTITY == vorticity) value = DIMS == 2 ? curl.z : PICK_REAL(curl, SOURCE_COMPONENT);
    if (QUANTITY == q) value = stored_criterion(dx, dy, dz);
    out[CELL_INDEX(c)] = value;
}
