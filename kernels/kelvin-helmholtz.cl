// A dense stream runs through a lighter gas that flows the other way, in a box that wraps and is 1 high.
// Ripples on its two edges grow, and roll up into billows. The lighter gas has a density of 1, and the
// streams pass each other at a speed of 1.
//
// Each sweep solves the Euler equations along one axis. A cell's dye is its mass of dyed gas.

#include "euler.h"
#include "tandem/noise.h"

// 1 in the dense stream, from y = 1/4 to 3/4, and -1 outside. Near each edge it is tanh(distance / thickness).
float stream_profile(float y, float thickness) { return tanh(-cospi(2 * y) / (2 * M_PI_F * thickness)); }

void start(float4 *cells, float *dye, float2 cell_centre, int2 grid_size, ulong seed,
           float contrast, float mach, float thickness, int waves, float ripple, float noise) {
    float2 p = cell_centre / grid_size.y;
    float stream = stream_profile(p.y, thickness);
    float density = mix(1, contrast, (1 + stream) / 2);

    // The ripple is the curl of a stream function that fades away from the edges, so it makes little sound.
    float turns = cell_centre.x / grid_size.x, k = 2 * M_PI_F * waves * grid_size.y / grid_size.x;
    float away = k * cospi(2 * p.y) / (2 * M_PI_F), fade = exp(-away * away);
    float2 push = fade * (float2)(2 * away * sinpi(2 * p.y) * cospi(2 * waves * turns), sinpi(2 * waves * turns));

    // Noise makes each billow a little different. It is read round a cylinder, so that it wraps too.
    push.y += noise * fade * noise_fractal(seed, (float3)(cospi(2 * turns), sinpi(2 * turns), 4 * p.y), 4);

    float2 velocity = (float2)(stream / 2, 0) + ripple * push;
    *cells = conserved((Gas)(density, velocity, 1 / (GAMMA * mach * mach)));

    // The dye goes on changing with the distance from the edges, and so shows how each stream is stirred.
    *dye = density * (0.5f + 0.25f * stream + 0.25f * (1 - 4 * fabs(p.y - 0.5f)));
}

// The dye's share of the gas that leaves a cell through its face on one side, -1 or 1, at a Courant number.
float share_leaving(float below, float here, float above, float side, float courant) {
    return here + side * (1 - courant) / 2 * limited(here - below, above - here).x;
}

STENCIL_INLINE void sweep(float4 *cells, float *dye, int2 axis, float ratio) {
    Faces fluxes = face_fluxes(cells, axis, ratio, 0, 0);

    float density[5], share[5];
#pragma unroll
    for (int i = 0; i < 5; i++) {
        density[i] = at(cells, (i - 2) * axis.x, (i - 2) * axis.y).x;
        share[i] = at(dye, (i - 2) * axis.x, (i - 2) * axis.y) / density[i];
    }

    // The dye rides on the flux of mass, from the cell upwind of each face.
    float low = ratio * fluxes.low.x, high = ratio * fluxes.high.x;
    float dye_low = low > 0 ? share_leaving(share[0], share[1], share[2], 1, low / density[1])
                            : share_leaving(share[1], share[2], share[3], -1, -low / density[2]);
    float dye_high = high > 0 ? share_leaving(share[1], share[2], share[3], 1, high / density[2])
                              : share_leaving(share[2], share[3], share[4], -1, -high / density[3]);

    *dye -= high * dye_high - low * dye_low;
    *cells -= ratio * (fluxes.high - fluxes.low);
}

void sweep_x(float4 *cells, float *dye, float ratio) { sweep(cells, dye, (int2)(1, 0), ratio); }

void sweep_y(float4 *cells, float *dye, float ratio) { sweep(cells, dye, (int2)(0, 1), ratio); }

// The mouse drags the gas under it along, at no more than the streams' own speed.
void stir(float4 *cells, float2 cell_centre, int2 grid_size, float2 mouse, float2 mouse_move, float dt) {
    float2 offset = (cell_centre - mouse) / (0.03f * grid_size.y);
    if (dot(offset, offset) > 9) return;
    float2 pull = mouse_move / (grid_size.y * dt);
    Gas gas = primitive(*cells);
    gas.yz = mix(gas.yz, pull / max(length(pull), 1.0f), min(40 * dt, 1.0f) * exp(-dot(offset, offset)));
    *cells = conserved(gas);
}

// The speed of the fastest signal along either axis.
void measure(float *signals, float4 cells) {
    Gas gas = primitive(cells);
    *signals = max(fabs(gas.y), fabs(gas.z)) + sound_speed(gas);
}

void show_velocity(float2 *velocity, float4 cells) { *velocity = primitive(cells).yz; }

void paint(float *picture, float4 cells, float dye) { *picture = dye / cells.x; }
