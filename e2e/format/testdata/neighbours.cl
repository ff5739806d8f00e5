#include "tandem/grid.h"

uint2 meet(float3 d, uint j, float period) {
    if (period > 0) d -= period * round(d / period);
    return dot(d, d) < 1 ? (uint2)(1, j * j) : (uint2)(0);
}

kernel void neighbours(global const float4 *pos, global const uint *grid, global uint2 *found, global uint2 *by_slot, float period) {
    uint i = get_global_id(0);
    found[i] = by_slot[i] = 0;
    GRID_NEAR(j, grid, pos[i].xyz) found[i] += meet(pos[j].xyz - pos[i].xyz, j, period);
    GRID_NEAR_SLOTS(slot, grid, pos[i].xyz) {
        uint j = grid_particle(grid, slot);
        by_slot[i] += meet(pos[j].xyz - pos[i].xyz, j, period);
    }
}
