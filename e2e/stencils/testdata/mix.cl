// Each neighbour has a weight of its own, so any cell that is read from the wrong place shows.

#include "tandem/stencil.h"

uint mixed(const uint *field, int low, int high) {
    uint sum = 0;
    for (int dz = AXES > 2 ? -low : 0; dz <= (AXES > 2 ? high : 0); dz++)
        for (int dy = AXES > 1 ? -low : 0; dy <= (AXES > 1 ? high : 0); dy++)
            for (int dx = -low; dx <= high; dx++) sum = sum * 31 + at(field, dx, dy, dz);
    return sum;
}

void sow(uint *u, uint *v, uint *edge, uchar *material, ulong cell_index) {
    *u = cell_index * 2654435761u;
    *v = cell_index + 5;
    *edge = 77;
    *material = cell_index % 251;
}

void first(uint *u, uint *edge, const uint *v, uchar material, bool in_rim, int3 cell, uint step) {
    *u = *edge + *v + material + cell.x + 1000 * cell.y + 1000000 * cell.z;
    *u += mixed(u, LOW, HIGH) + step;
    *edge += *u + in_rim;
    *u += in_rim;
}

void second(uint *v, const uint *u, global const uint *table, int3 grid_size) {
    *v += mixed(u, HIGH, LOW) + table[*v % 3] + grid_size.x + 2 * grid_size.y + 3 * grid_size.z;
}

kernel void flip(global uint *u) { u[0] = ~u[0]; }
