// Finds each particle's neighbours once in a step, and notes them, so that later sums meet no other particles.
//
// Cells that follow each other along x do so in the slots too, so the 27 cells round a particle are nine runs of slots.
// About one in seven of their particles is within reach. A particle has a note for each run, in nine planes.

#pragma once

#include "tandem/grid.h"

#define RUNS 9

typedef struct {
    int first, length;
} Run;

// One of the runs round a cell. The grid is longer than the tank, but water may splash over its top, where it repeats.
__attribute__((always_inline)) static Run find_run(global const uint *grid, int3 cells, int3 cell, int dy, int dz) {
    int y = cell.y + dy, z = cell.z + dz;
    y = y < 0 ? cells.y - 1 : y == cells.y ? 0 : y;
    z = z < 0 ? cells.z - 1 : z == cells.z ? 0 : z;
    int row = GRID_HEAD + (z * cells.y + y) * cells.x;
    int first = grid[row + max(cell.x - 1, 0)];
    int end = grid[row + min(cell.x + 2, cells.x)];
    Run run = {first, end - first};
    return run;
}

// `bits` has a bit for each slot of the run, set for a neighbour, and the lowest is the last slot's. A note is the
// first slot and those bits, moved to the top. For a run of over 32 slots, it is the first slot's complement and the length.
__attribute__((always_inline)) static int2 note_run(Run run, uint bits) {
    if (run.length > 32) return (int2)(~run.first, run.length);
    return (int2)(run.first, as_int(bits << (32 - run.length)));
}

// A walk goes through a particle's notes in windows of up to 32 slots.
typedef struct {
    global const int2 *note; // This is the one last fetched, and the others follow `stride` apart.
    int stride, runs_left;
    int2 fetched; // Each note is read a run ahead, so that the walk does not wait for it.
    int first;
    uint bits;
    int slots_left; // These follow the window, in a run of over 32.
} NotedWalk;

__attribute__((always_inline)) static NotedWalk start_walk(global const int2 *notes, int slot, int n) {
    NotedWalk walk = {notes + slot, n, RUNS, notes[slot], 0, 0, 0};
    return walk;
}

__attribute__((always_inline)) static bool next_window(NotedWalk *walk) {
    if (walk->slots_left > 0) {
        walk->first += 32;
        walk->bits = UINT_MAX << max(32 - walk->slots_left, 0);
        walk->slots_left -= 32;
        return true;
    }
    if (walk->runs_left == 0) return false;
    int2 note = walk->fetched;
    walk->runs_left--;
    if (walk->runs_left > 0) {
        walk->note += walk->stride;
        walk->fetched = *walk->note;
    }
    bool is_long = note.x < 0;
    walk->first = is_long ? ~note.x : note.x;
    walk->bits = is_long ? UINT_MAX : as_uint(note.y);
    walk->slots_left = is_long ? note.y - 32 : 0;
    return true;
}

__attribute__((always_inline)) static bool next_slot(NotedWalk *walk, int *slot) {
    if (!walk->bits) return false;
    int highest = 31 - clz(walk->bits);
    walk->bits ^= 1u << highest;
    *slot = walk->first + 31 - highest;
    return true;
}

// Gives `other` the slot of each neighbour of the particle in `slot`, and of the particle itself. Where the water is crowded,
// it gives farther ones too.
#define EACH_NEIGHBOUR(other, notes, slot, n)                              \
    for (NotedWalk walk = start_walk(notes, slot, n); next_window(&walk);) \
        for (int other; next_slot(&walk, &other);)
