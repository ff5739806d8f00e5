// The Euler equations of an ideal gas along one axis, to second order in space and time: the
// MUSCL-Hancock scheme with the HLLC flux, as in Toro's "Riemann Solvers and Numerical Methods
// for Fluid Dynamics". Densities and speeds should be in units that make the largest about 1.
//
// A Gas is (density, velocity along the axis, velocity across it, pressure).
// A cell holds what is conserved: (mass, momentum along, momentum across, energy), per volume.

#pragma once

#include "tandem/stencil.h"

typedef float4 Gas;

#define GAMMA 1.4f

// A vacuum is a gas that is too thin to matter, so that nothing is divided by zero.
#define LEAST_DENSITY 1e-20f
#define LEAST_PRESSURE 1e-30f

float sound_speed(Gas gas) { return sqrt(GAMMA * gas.w / gas.x); }

float4 conserved(Gas gas) {
    float2 momentum = gas.x * gas.yz;
    return (float4)(gas.x, momentum, gas.w * (1 / (GAMMA - 1)) + dot(momentum, gas.yz) / 2);
}

Gas primitive(float4 cell) {
    if (cell.x < LEAST_DENSITY) return (Gas)(LEAST_DENSITY, 0, 0, LEAST_PRESSURE);
    float2 velocity = cell.yz * (1 / cell.x);
    float pressure = (GAMMA - 1) * (cell.w - dot(cell.yz, velocity) / 2);
    return (Gas)(cell.x, velocity, pressure < LEAST_PRESSURE ? LEAST_PRESSURE : pressure);
}

// What a gas carries through a face that moves at a speed.
float4 flux(Gas gas, float face_speed) {
    return (gas.y - face_speed) * conserved(gas) + gas.w * (float4)(0, 1, 0, gas.y);
}

// The flux between two gases. HLLC takes them to part in three waves: the slowest, a contact and the fastest.
float4 hllc_flux(Gas left, Gas right, float face_speed) {
    float left_sound = sound_speed(left), right_sound = sound_speed(right);
    float slowest = min(left.y - left_sound, right.y - right_sound);
    float fastest = max(left.y + left_sound, right.y + right_sound);
    if (face_speed <= slowest) return flux(left, face_speed);
    if (face_speed >= fastest) return flux(right, face_speed);

    // The mass that each outer wave sweeps up in a unit of time sets the speed of the contact.
    float left_swept = left.x * (slowest - left.y), right_swept = right.x * (fastest - right.y);
    float contact = (right.w - left.w + left_swept * left.y - right_swept * right.y) / (left_swept - right_swept);

    // The face lies between the contact and one of the outer waves.
    bool on_left = face_speed <= contact;
    Gas gas = on_left ? left : right;
    float wave = on_left ? slowest : fastest, swept = on_left ? left_swept : right_swept;
    float pressure = gas.w + swept * (contact - gas.y);
    float4 push = pressure * (float4)(0, 1, 0, contact);
    float4 between = (push - flux(gas, wave)) * (1 / (wave - contact));
    return (contact - face_speed) * between + push;
}

// The change across a cell, from the changes to its two neighbours. It makes no new peak (the monotonised central limiter).
float4 limited(float4 down, float4 up) {
    return clamp((down + up) / 2, min(2 * max(down, up), 0.0f), max(2 * min(down, up), 0.0f));
}

// The slope of a gas. Each of its four waves is limited by itself, which leaves fewer ripples behind
// a shock than limiting the density, the velocity and the pressure would.
float4 limited_slope(Gas below, Gas gas, Gas above) {
    float sound = sound_speed(gas), impedance = gas.x * sound, softness = 1 / (sound * sound);

    // A change is made of sound that runs backwards, entropy, shear, and sound that runs forwards.
    float4 of_pressure = (float4)(0.5f, -softness, 0, 0.5f), of_velocity = (float4)(-0.5f, 0, 0, 0.5f) * impedance;
    float4 down = gas - below, up = above - gas;
    float4 waves = limited(down.w * of_pressure + down.y * of_velocity + (float4)(0, down.xz, 0),
                           up.w * of_pressure + up.y * of_velocity + (float4)(0, up.xz, 0));

    float pressure = waves.x + waves.w;
    return (float4)(waves.y + softness * pressure, (waves.w - waves.x) / impedance, waves.z, pressure);
}

typedef struct {
    float4 low, high;
} Faces;

// The gas at a cell's two faces half a step later. The cell moves at cell_speed, and ratio is dt / dx.
Faces predict(Gas below, Gas gas, Gas above, float cell_speed, float ratio) {
    float4 slope = limited_slope(below, gas, above);
    float4 change = (gas.y - cell_speed) * slope + (float4)(gas.x * slope.y, slope.w / gas.x, 0, GAMMA * gas.w * slope.y);
    Gas middle = gas - ratio / 2 * change;
    Faces faces = {middle - slope / 2, middle + slope / 2};

    // Near a vacuum a slope may overshoot to nothing. The cell then falls back to first order.
    float4 least = min(faces.low, faces.high);
    if (least.x < LEAST_DENSITY || least.w < LEAST_PRESSURE) faces.low = faces.high = gas;
    return faces;
}

// A sweep along y is a sweep along x with the two momenta exchanged.
float4 turned(float4 cell, int2 axis) { return axis.x ? cell : cell.xzyw; }

// The fluxes through a cell's two faces along an axis, (1, 0) or (0, 1). It reads two cells to each side.
// The cell moves at cell_speed, and the next one faster by spread. Both are 0 on a fixed mesh.
STENCIL_INLINE Faces face_fluxes(const float4 *cells, int2 axis, float ratio, float cell_speed, float spread) {
    Gas far_below = primitive(turned(at(cells, -2 * axis.x, -2 * axis.y), axis));
    Gas below = primitive(turned(at(cells, -axis.x, -axis.y), axis));
    Gas here = primitive(turned(at(cells, 0, 0), axis));
    Gas above = primitive(turned(at(cells, axis.x, axis.y), axis));
    Gas far_above = primitive(turned(at(cells, 2 * axis.x, 2 * axis.y), axis));

    Faces lower = predict(far_below, below, here, cell_speed - spread, ratio);
    Faces own = predict(below, here, above, cell_speed, ratio);
    Faces upper = predict(here, above, far_above, cell_speed + spread, ratio);

    Faces fluxes;
    fluxes.low = turned(hllc_flux(lower.high, own.low, cell_speed - spread / 2), axis);
    fluxes.high = turned(hllc_flux(own.high, upper.low, cell_speed + spread / 2), axis);
    return fluxes;
}
