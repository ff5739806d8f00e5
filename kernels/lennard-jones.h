// What the dynamics and the measurements of the Lennard-Jones scene share.
// Positions are shares of the periodic box, from 0 to 1, and `box` is the length of its side.

#pragma once

#include "tandem/grid.h"

// The way from one atom to the nearest image of another.
float3 separation(float3 from, float3 to, float box) {
    float3 d = to - from;
    d = d > 0.5f ? d - 1 : d;
    d = d < -0.5f ? d + 1 : d;
    return d * box;
}

float squared(float3 d) { return d.x * d.x + d.y * d.y + d.z * d.z; }

// Two atoms at a distance r have the energy u = 4 (r⁻¹² - r⁻⁶). Both functions take r⁻².
float pair_energy(float inverse_square) {
    float inverse_sixth = inverse_square * inverse_square * inverse_square;
    return 4 * inverse_sixth * (inverse_sixth - 1);
}

// The virial is -r du/dr: the distance times the force with which the two repel each other.
float pair_virial(float inverse_square) {
    float inverse_sixth = inverse_square * inverse_square * inverse_square;
    return 24 * inverse_sixth * (2 * inverse_sixth - 1);
}
