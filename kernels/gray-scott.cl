// Gray-Scott reaction and diffusion on a grid that wraps: U + 2V -> 3V, with U fed in and V
// taken away (Pearson, Science 261, 1993). A cell holds (u, v).

#include "tandem/noise.h"
#include "tandem/random.h"
#include "tandem/stencil.h"

// Pure U, with a drop of V in some blocks of 12 x 12 cells. Noise bends the blocks out of shape.
void sow(float2 *state, int2 cell, ulong seed, float drops) {
    float2 p = convert_float2(cell) / 12;
    int2 block = convert_int2_rtn(p + 0.6f * noise_curl(seed, (float3)(p / 2, 0.5f)).xy);
    bool drop = random_uniform(seed, block.x, block.y, 0).x < drops;
    *state = drop ? (float2)(0.5f, 0.25f) : (float2)(1, 0);
}

// Fused steps are bound by arithmetic and not by memory, so fma() pays here.
void react(float2 *state, float dt, float Du, float Dv, float F, float k) {
    float2 c = *state;
    float2 laplacian = fma(-4, c, at(state, -1, 0) + at(state, 1, 0) + at(state, 0, -1) + at(state, 0, 1));
    float reaction = c.x * c.y * c.y;
    float2 made = (float2)(fma(F, 1 - c.x, -reaction), fma(-(F + k), c.y, reaction));
    *state = fma(dt, fma((float2)(Du, Dv), laplacian, made), c);
}

// The left button paints V, and any other wipes it away.
void brush(float2 *state, float2 cell_centre, float2 mouse, int buttons) {
    float2 d = cell_centre - mouse;
    if (d.x * d.x + d.y * d.y < (buttons & 1 ? 36 : 400)) *state = buttons & 1 ? (float2)(0.5f, 0.25f) : (float2)(1, 0);
}
