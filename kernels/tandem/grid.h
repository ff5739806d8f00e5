// Walks the neighbour grid that a `grid` pass builds. A kernel takes it as `global const uint *`.
//
//     GRID_NEAR(j, grid, pos[i].xyz) {
//         if (j != i && distance(pos[j].xyz, pos[i].xyz) < radius) ...
//     }
//
// A walk meets every particle within the radius once, in a fixed order, and some farther ones too.
#pragma once

// The cells along x, y and z, and one over their width. Then come each cell's first slot, the
// number of particles, and each slot's particle.
#define GRID_HEAD 4

// The particle in a slot. Slots go cell by cell, so data copied in their order is quick to walk.
uint grid_particle(global const uint *grid, uint slot) { return grid[GRID_HEAD + grid[0] * grid[1] * grid[2] + 1 + slot]; }

// The cell of a point that is measured in cells. The grid repeats without end.
int3 grid_wrap(float3 point, int3 cells) {
    int3 cell = convert_int3_sat(floor(point)) % cells;
    return cell + (cells & cell >> 31);
}

typedef struct {
    int3 cell, cells;
    int run, runs; // three cells along x are one run of slots, or two where they wrap
    uint first, end;
    bool unfinished; // Only a break leaves a run so.
} GridWalk;

GridWalk grid_walk(global const uint *grid, float3 point) {
    GridWalk w;
    w.cells = as_int3(vload3(0, grid));
    w.cell = grid_wrap(point * as_float(grid[3]), w.cells);
    w.run = 0;
    w.unfinished = false;
    w.runs = w.cells.z > 1 ? 18 : 6;
    return w;
}

bool grid_next_run(global const uint *grid, GridWalk *w) {
    if (w->run >= w->runs) return false;
    int y = w->cell.y + w->run / 2 % 3 - 1, z = w->cells.z > 1 ? w->cell.z + w->run / 6 - 1 : 0, x = w->cell.x, last = w->cells.x - 1;
    y = y < 0 ? w->cells.y - 1 : y == w->cells.y ? 0 : y;
    z = z < 0 ? w->cells.z - 1 : z == w->cells.z ? 0 : z;
    global const uint *row = grid + GRID_HEAD + (z * w->cells.y + y) * w->cells.x;
    bool across = w->run % 2;
    w->first = row[across ? last - x : max(x - 1, 0)];
    w->end = row[(across ? last - x : min(x + 1, last)) + 1];
    w->run += x == 0 || x == last ? 1 : 2;
    return true;
}

bool grid_in_run(GridWalk *w, uint slot) {
    w->unfinished = slot < w->end;
    return w->unfinished;
}

// The macros test for a break themselves. With that test in grid_next_run, PoCL walks a fifth more slowly.

// Gives `slot` each slot near a float3 point.
#define GRID_NEAR_SLOTS(slot, grid, point)                                                                             \
    for (GridWalk slot##_walk = grid_walk(grid, point); !slot##_walk.unfinished && grid_next_run(grid, &slot##_walk);) \
        for (uint slot = slot##_walk.first; grid_in_run(&slot##_walk, slot); slot++)

// Gives `particle` the index of each particle near a float3 point.
#define GRID_NEAR(particle, grid, point)                                                                                           \
    for (GridWalk particle##_walk = grid_walk(grid, point); !particle##_walk.unfinished && grid_next_run(grid, &particle##_walk);) \
        for (uint particle; grid_in_run(&particle##_walk, particle##_walk.first) &&                                                \
                            (particle = grid_particle(grid, particle##_walk.first++), true);)
