// The wave equation on a grid. A cell holds the water's height in x and its rate of change in y.

#include "tandem/stencil.h"

// 1 at the centre, and 0 from ten cells away.
float bump(float2 p, float2 centre) {
    float2 d = p - centre;
    float squared = d.x * d.x + d.y * d.y;
    return squared < 100 ? exp(-squared / 8) : 0;
}

// A stencil's function computes one cell: *water is that cell, and at() gives its neighbours.
// Tandem supplies cell_centre, mouse (both in cells) and buttons, as it does time. The other arguments are the scene's.
void ripple(float2 *water, float2 cell_centre, global const float2 *paddle,
            int paddles, int n, float speed, float bob, float damping,
            float2 mouse, int buttons) {
    float height = water->x, rise = water->y;

    // The neighbours pull a cell towards their own height.
    float2 around = at(water, -1, 0) + at(water, 1, 0) + at(water, 0, -1) + at(water, 0, 1);
    float force = speed * speed * (around.x - 4 * height);

    // The paddles push the water, and so does the mouse while a button is down.
    for (int i = 0; i < paddles; i++) force += bob * bump(cell_centre, paddle[i]);
    if (buttons) force += bob * bump(cell_centre, mouse);

    // A round beach swallows the waves, which would otherwise echo from the edges.
    float beach = smoothstep(0.4f, 0.55f, length(cell_centre / n - 0.5f));
    rise = (rise + force) * (1 - damping);
    *water = (float2)(height + rise, rise) * (1 - 0.1f * beach);
}

// A plain kernel does what is not on a grid. The paddles circle the middle, and placing them once a step spares every cell the sines.
kernel void circle(global float2 *paddle, int paddles, int n, float time) {
    int i = get_global_id(0);
    float angle = 2 * M_PI_F * i / paddles + 0.6f * time / n;
    paddle[i] = n * (0.5f + 0.13f * (float2)(cos(angle), sin(angle)));
}
