// Builds what tandem/grid.h walks, by a counting sort: count, then a scan, then place and settle.

#include "common.h"
#include "tandem/grid.h"

// homes gets each particle's cell, and its turn among those of that cell.
kernel void count_cells(POSITION_TYPE position, global uint *grid, global uint *counts, global uint2 *homes, uint count, float radius, int3 cells) {
    uint i = get_global_id(0);
    if (i == 0) vstore4((uint4)(as_uint3(cells), as_uint(1 / radius)), 0, grid);
    if (i >= count) return;
    float3 p = POSITION_LOAD(i, 0).xyz * (1 / radius);
    int3 c = grid_wrap(p, cells);
    // Lost particles are near nothing. In one cell, they would cost the square of their number.
    uint cell = all(isfinite(p)) ? (c.z * cells.y + c.y) * cells.x + c.x : i % (cells.x * cells.y * cells.z);
    homes[i] = (uint2)(cell, atomic_inc(counts + cell));
}

kernel void place(global const uint *grid, global const uint2 *homes, global uint *arrivals, uint count) {
    uint i = get_global_id(0);
    if (i < count) arrivals[grid[GRID_HEAD + homes[i].x] + homes[i].y] = i;
}

// The turns differ from run to run, so each cell's particles are put in the order of their indices.
kernel void settle(global uint *grid, global const uint2 *homes, global const uint *arrivals, uint count, int3 cells) {
    uint i = get_global_id(0);
    if (i >= count) return;
    uint first = grid[GRID_HEAD + homes[i].x], end = grid[GRID_HEAD + homes[i].x + 1], slot = first;
    for (uint k = first; k < end; k++) slot += arrivals[k] < i;
    grid[GRID_HEAD + cells.x * cells.y * cells.z + 1 + slot] = i;
}
