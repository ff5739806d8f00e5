// Gray-Scott reaction and diffusion in a cube that wraps: see gray-scott.cl. A cell holds (u, v).

#include "tandem/noise.h"
#include "tandem/stencil.h"

// From 0 in the middle of the cube to 1 at its faces.
float radius(int3 cell, int n) { return length(convert_float3(2 * cell + 1 - n)) / n; }

// Pure U, with clumps of V near the middle.
void sow(float2 *state, int3 cell, float3 cell_centre, int n, ulong seed, float spread) {
    bool clump = radius(cell, n) < spread && noise_value(seed, cell_centre / 9) > 0;
    *state = clump ? (float2)(0.5f, 0.25f) : (float2)(1, 0);
}

void react(float2 *state, float dt, float Du, float Dv, float F, float k) {
    float2 c = *state;
    float2 around = at(state, -1, 0, 0) + at(state, 1, 0, 0) + at(state, 0, -1, 0) + at(state, 0, 1, 0) + at(state, 0, 0, -1) + at(state, 0, 0, 1);
    float2 laplacian = fma(-6, c, around);
    float reaction = c.x * c.y * c.y;
    float2 made = (float2)(fma(F, 1 - c.x, -reaction), fma(-(F + k), c.y, reaction));
    *state = fma(dt, fma((float2)(Du, Dv), laplacian, made), c);
}

// Only a ball is shown. v fades at its edge, so that the surface closes there.
void carve(float2 *shape, float2 state, int3 cell, int n) {
    float r = radius(cell, n);
    *shape = (float2)(state.y * clamp((1 - r) * n / 8, 0.0f, 1.0f), r);
}
