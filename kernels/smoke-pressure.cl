// Takes the divergence out of a staggered velocity in a closed box, by multigrid.
//
// A cell of level l covers 2^l fine cells each way; where the grid does not divide, the last is
// narrower. The levels lie one above the other in the buffers `pressure` and `source`.
// In each cell, the sum over its faces of length × slope of the pressure must be the source.

#define CELL (int2)(get_global_id(0), get_global_id(1))

int2 cells_of(int level, int2 size) { return (size + (1 << level) - 1) >> level; }
bool outside(int2 c, int level, int2 size) { return c.x << level >= size.x || c.y << level >= size.y; }
int index_of(int2 c, int level, int2 size) { return (2 * size.y - (2 * size.y >> level) + level + c.y) * size.x + c.x; }

// Of cell i along an axis of n fine cells, in those.
float width(int i, int level, int n) { return n - (i << level) < 1 << level ? n - (i << level) : 1 << level; }
float middle(int i, int level, int n) { return (i << level) + width(i, level, n) / 2; }

// Gives the neighbours' pressures, each weighted by the face's length over the distance, and the sum of the weights.
float2 neighbours(global const float *pressure, int2 c, int level, int2 size) {
    int i = index_of(c, level, size);
    float whole = 1 << level, w = width(c.x, level, size.x), h = width(c.y, level, size.y);
    float2 sum = 0;
    if (c.x > 0) sum += (float2)(pressure[i - 1], 1) * (2 * h / (w + whole));
    if (c.y > 0) sum += (float2)(pressure[i - size.x], 1) * (2 * w / (h + whole));
    if ((c.x + 1) << level < size.x) sum += (float2)(pressure[i + 1], 1) * (2 * h / (whole + width(c.x + 1, level, size.x)));
    if ((c.y + 1) << level < size.y) sum += (float2)(pressure[i + size.x], 1) * (2 * w / (whole + width(c.y + 1, level, size.y)));
    return sum;
}

float outflow(global const float2 *velocity, int2 c, int2 size) {
    int i = c.y * size.x + c.x;
    float right = c.x + 1 < size.x ? velocity[i + 1].x : 0, top = c.y + 1 < size.y ? velocity[i + size.x].y : 0;
    return (right - velocity[i].x) + (top - velocity[i].y);
}

kernel void pose(global const float2 *moved, global float *source, global float *pressure, int2 size) {
    source[index_of(CELL, 0, size)] = outflow(moved, CELL, size);
    pressure[index_of(CELL, 0, size)] = 0;
}

// Over-relaxed Gauss-Seidel on one colour of a chequerboard, whose cells are not each other's neighbours.
kernel void relax(global float *pressure, global const float *source, int2 size, int level, int sweep) {
    int2 c = CELL;
    c.x = 2 * c.x + ((c.y + sweep) & 1);
    if (outside(c, level, size)) return;
    int i = index_of(c, level, size);
    float2 around = neighbours(pressure, c, level, size);
    pressure[i] += 1.15f * ((around.x - source[i]) / around.y - pressure[i]);
}

// What four cells still lack is the source of the coarser cell that covers them.
kernel void coarsen(global float *pressure, global float *source, int2 size, int level) {
    if (outside(CELL, level + 1, size)) return;
    float lack = 0;
    for (int k = 0; k < 4; k++) {
        int2 c = 2 * CELL + (int2)(k & 1, k >> 1);
        if (outside(c, level, size)) continue;
        float2 around = neighbours(pressure, c, level, size);
        lack += source[index_of(c, level, size)] - (around.x - around.y * pressure[index_of(c, level, size)]);
    }
    source[index_of(CELL, level + 1, size)] = lack;
    pressure[index_of(CELL, level + 1, size)] = 0;
}

// How far the middle of cell i lies from that of the coarser cell `near` towards that of `far`.
float towards(int i, int near, int far, int level, int n) {
    float from = middle(near, level + 1, n);
    return far == near ? 0 : (middle(i, level, n) - from) / (middle(far, level + 1, n) - from);
}

// Adds the coarser level's correction, blended from its four nearest cells.
kernel void refine(global float *pressure, int2 size, int level) {
    int2 c = CELL;
    if (outside(c, level, size)) return;
    int2 near = c >> 1, far = clamp(near + 2 * (c & 1) - 1, (int2)0, cells_of(level + 1, size) - 1);
    float s = towards(c.x, near.x, far.x, level, size.x), t = towards(c.y, near.y, far.y, level, size.y);
    global const float *row = pressure + index_of((int2)(0, near.y), level + 1, size), *other = row + (far.y - near.y) * size.x;
    pressure[index_of(c, level, size)] += mix(mix(row[near.x], row[far.x], s), mix(other[near.x], other[far.x], s), t);
}

kernel void project(global const float2 *moved, global const float *pressure, global float2 *velocity, int2 size) {
    int2 c = CELL;
    int i = c.y * size.x + c.x;
    velocity[i] = moved[i] - (pressure[i] - (float2)(pressure[c.x ? i - 1 : i], pressure[c.y ? i - size.x : i]));
}

// Before and after the projection, per second.
kernel void measure(global const float2 *moved, global const float2 *velocity, global float2 *divergence, int2 size) {
    divergence[get_global_id(1) * size.x + get_global_id(0)] = (float2)(outflow(moved, CELL, size), outflow(velocity, CELL, size)) * size.y;
}
