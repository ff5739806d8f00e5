// A tube from 0 to 1 holds two gases, and the diaphragm between them bursts at time 0.
//
// A scheme makes its worst errors at the start, while all the waves lie within a few cells, and on a
// fixed mesh they stay: at 800 cells, a tenth of the density between two strong rarefactions. So the
// n cells start close around the diaphragm, and spread with the waves until they fill the tube.
// `span` is the length that they cover.
//
// The solver works in units in which the greater density and the fastest signal are 1 at the start.

#include "euler.h"
#include "riemann.h"

// The scene lists the two gases as (density, velocity, pressure).
Gas side(global const float4 *shot, int which) {
    return (Gas)(max(shot[which].x, LEAST_DENSITY), shot[which].y, 0, max(shot[which].z, LEAST_PRESSURE));
}

// Where the middle of a cell lies, as a share of the span, from -0.5 to 0.5.
float place(int cell, int n) { return (cell - (n - 1) / 2.0f) / n; }

// With an odd n, the diaphragm halves the middle cell.
void load(float4 *cells, int cell, int n, global const float4 *shot) {
    float share = clamp(n / 2.0f - cell, 0.0f, 1.0f);
    *cells = share * conserved(side(shot, 0)) + (1 - share) * conserved(side(shot, 1));
}

// The mesh's ends keep a little ahead of the fastest wave. The errors of the start shrink as it grows, and must become
// small beside the thinnest gas between the waves. So the thinner that is, the smaller the mesh starts. A vacuum needs no such care.
kernel void plan_mesh(global float2 *mesh, global const float4 *shot) {
    Gas left = side(shot, 0), right = side(shot, 1);
    float pressure = star_pressure(left, right), end = shot[2].x;
    float growth = 2.1f * max(fabs(front_speed(left, pressure)), fabs(front_speed(mirrored(right), pressure)));
    float thinnest = min(behind_wave(left, pressure).x, behind_wave(mirrored(right), pressure).x);
    float start = thinnest > 100 * LEAST_DENSITY ? clamp(thinnest / 4, 1e-12f, 0.05f) : 0.05f;
    bool is_moving = shot[2].y != 0;
    *mesh = is_moving ? (float2)(start * min(growth * end, 1.0f), growth) : (float2)(1, 0);
}

// One step, in which the span grows by `widening`.
void advance(float4 *cells, int cell, int n, global const float4 *shot, float tick, float span, float widening) {
    float growth = widening / tick, cell_speed = growth * place(cell, n), spread = growth / n;
    float low_speed = cell_speed - spread / 2, high_speed = cell_speed + spread / 2;
    Faces fluxes = face_fluxes(cells, (int2)(1, 0), tick * n / span, cell_speed, spread);

    // Beyond each end the tube goes on, full of that side's gas. The exact flux lets waves leave with no echo.
    Gas gas = primitive(*cells);
    if (cell == 0) fluxes.low = flux(riemann_solution(side(shot, 0), gas, low_speed), low_speed);
    if (cell == n - 1) fluxes.high = flux(riemann_solution(gas, side(shot, 1), high_speed), high_speed);

    // The cell's own gas would just fill the room that it gains, so only the rest of each flux changes it.
    float4 outflow = (fluxes.high - flux(gas, high_speed)) - (fluxes.low - flux(gas, low_speed));
    *cells -= tick * n / (span + widening) * outflow;

    // Rounding may leave a very thin or very cold gas with less than nothing.
    Gas after = primitive(*cells);
    if (after.w == LEAST_PRESSURE) *cells = conserved(after);
}

// How fast a signal crosses a cell, whether the mesh moves in the next step or not.
void measure(float *signals, float4 cells, int cell, int n, global const float2 *mesh, float span) {
    Gas gas = primitive(cells);
    float cell_speed = span < 1 ? mesh->y * place(cell, n) : 0;
    *signals = max(fabs(gas.y), fabs(gas.y - cell_speed)) + sound_speed(gas);
}

// The mean of the gas over one of `parts` equal parts of the tube. Outside the mesh it is as it was at the start.
Gas tube_mean(global const float4 *cells, int n, global const float4 *shot, float span, int part, int parts) {
    float width = (float)n / parts / span; // These three are counted in cells.
    float from = (part - parts / 2.0f) * width + n / 2.0f, to = from + width;
    if (to <= 0 || from >= n) return side(shot, to <= 0 ? 0 : 1);

    float4 sum = max(-from, 0.0f) * conserved(side(shot, 0)) + max(to - n, 0.0f) * conserved(side(shot, 1));
    for (int i = max(from, 0.0f); i < to && i < n; i++) sum += (min(to, i + 1.0f) - max(from, (float)i)) * cells[i];
    return primitive(sum / (to - from));
}

// The rows of the x-t diagram from rows.x up to rows.y are those that this step has passed.
kernel void record(global float *diagram, global const float4 *cells, int n, global const float4 *shot, float span, int2 rows, float3 units) {
    int column = get_global_id(0), columns = get_global_size(0);
    float density = units.x * tube_mean(cells, n, shot, span, column, columns).x;
    for (int row = rows.x; row < rows.y; row++) diagram[row * columns + column] = density;
}

kernel void place_tracers(global float *tracers) {
    int i = get_global_id(0);
    tracers[i] = place(i, get_global_size(0));
}

// A tracer moves with the gas of its cell, and leaves its path in the same rows. It is not drawn in a vacuum or outside the tube.
kernel void carry_tracers(global float *tracers, global float2 *paths, global const float4 *cells, int n, global const float4 *shot,
                          float span, float tick, int2 rows, int row_count) {
    int i = get_global_id(0);
    float share = tracers[i] / span + 0.5f;
    Gas gas = share >= 0 && share < 1 ? primitive(cells[min((int)(share * n), n - 1)]) : side(shot, share > 0);
    tracers[i] += tick * gas.y;
    if (fabs(tracers[i]) > 0.5f || gas.x <= LEAST_DENSITY) return;
    for (int row = rows.x; row < rows.y; row++) paths[i * row_count + row] = (float2)(tracers[i] + 0.5f, (row + 0.5f) / row_count);
}

// The run, on n equal cells of the tube and in the user's units.
kernel void show_run(global float *density, global float *velocity, global float *pressure,
                     global const float4 *cells, int n, global const float4 *shot, float span, float3 units) {
    int i = get_global_id(0);
    Gas gas = tube_mean(cells, n, shot, span, i, n);
    density[i] = units.x * gas.x;
    velocity[i] = units.y * gas.y;
    pressure[i] = units.z * gas.w;
}

// The exact solution at the middles of those cells.
kernel void show_exact(global float *exact_density, global float *exact_velocity, global float *exact_pressure, global float *error,
                       global const float *density, int n, global const float4 *shot, float clock, float3 units) {
    int i = get_global_id(0);
    Gas gas = riemann_solution(side(shot, 0), side(shot, 1), place(i, n) / max(clock, FLT_MIN));
    exact_density[i] = units.x * gas.x;
    exact_velocity[i] = units.y * gas.y;
    exact_pressure[i] = units.z * gas.w;
    error[i] = fabs(density[i] / units.x - gas.x);
}
