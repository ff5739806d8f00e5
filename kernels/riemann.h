// The exact solution of Riemann's problem: two uniform gases meet at x = 0 at time 0. A shock or a
// rarefaction runs into each, and a contact between them. All of it depends on x / t alone.
//
// The functions are written for the left gas. The right one is its mirror image.

#pragma once

#include "euler.h"

Gas mirrored(Gas gas) { return gas * (float4)(1, -1, 1, 1); }

// The left gas after its wave has brought it to a pressure.
Gas behind_wave(Gas gas, float pressure) {
    if (pressure > gas.w) {
        float weighted = (GAMMA + 1) * pressure + (GAMMA - 1) * gas.w;
        float density = gas.x * (weighted / ((GAMMA - 1) * pressure + (GAMMA + 1) * gas.w));
        return (Gas)(density, gas.y - (pressure - gas.w) * rsqrt(gas.x) * rsqrt(weighted / 2), 0, pressure);
    }
    float sound_ratio = pow(pressure / gas.w, (GAMMA - 1) / (2 * GAMMA));
    float gained = 2 / (GAMMA - 1) * sound_speed(gas) * (1 - sound_ratio);
    return (Gas)(gas.x * pow(sound_ratio, 2 / (GAMMA - 1)), gas.y + gained, 0, pressure);
}

// The speed of the front of that wave.
float front_speed(Gas gas, float pressure) {
    return gas.y - sqrt(((GAMMA + 1) * max(pressure, gas.w) + (GAMMA - 1) * gas.w) / (2 * gas.x));
}

// The pressure at which both gases move alike, by bisection of its logarithm. If they part too
// fast for any, it is that of a vacuum.
float star_pressure(Gas left, Gas right) {
    float low = LEAST_PRESSURE, high = 1000;
    for (int i = 0; i < 30; i++) {
        float pressure = sqrt(low) * sqrt(high);
        bool colliding = behind_wave(left, pressure).y > -behind_wave(mirrored(right), pressure).y;
        if (colliding) low = pressure;
        else high = pressure;
    }
    return low;
}

// The left gas at x / t = speed: ahead of its wave, behind it, or within the fan of a rarefaction.
Gas sample_side(Gas gas, Gas behind, float speed) {
    if (speed < front_speed(gas, behind.w)) return gas;
    float sound = sound_speed(gas);
    float sound_ratio = (2 + (GAMMA - 1) * (gas.y - speed) / sound) / (GAMMA + 1);
    if (behind.w >= gas.w || sound_ratio <= 0) return behind;
    float density = gas.x * pow(sound_ratio, 2 / (GAMMA - 1));
    if (density <= behind.x) return behind;
    return (Gas)(density, speed + sound * sound_ratio, 0, gas.w * pow(sound_ratio, 2 * GAMMA / (GAMMA - 1)));
}

// The gas at x / t = speed.
Gas riemann_solution(Gas left, Gas right, float speed) {
    float pressure = star_pressure(left, right);
    Gas behind_left = behind_wave(left, pressure), behind_right = behind_wave(mirrored(right), pressure);
    float contact = left.x > right.x ? behind_left.y : -behind_right.y; // The denser gas gives more digits.
    if (speed < contact) return sample_side(left, behind_left, speed);
    return mirrored(sample_side(mirrored(right), behind_right, -speed));
}
