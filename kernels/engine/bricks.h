// A coarse grid that says where an isosurface is not. A brick is BRICK³ cubes, whose corners are the middles of eight cells.

#pragma once
#include "field.h"

// The sides of the level.
#define ABOVE 0
#define BELOW 1
#define UNKNOWN 2

// A cube has the number of the cell at its upper corner, so there is one more of them each way than
// there are cells. The outer ones reach past the field, which is clamped.
int3 brick_count(int3 cells) { return cells / BRICK + 1; }
