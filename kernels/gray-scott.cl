// Gray-Scott reaction and diffusion on a grid that wraps: U + 2V -> 3V, with U fed in and V
// taken away (Pearson, Science 261, 1993). A cell holds (u, v).

#include "tandem/noise.h"
#include "tandem/random.h"

// Pure U, with a drop of V in some blocks of 12 x 12 cells. Noise bends the blocks out of shape.
kernel void sow(global float2 *state, int n, ulong seed, float drops) {
    int x = get_global_id(0), y = get_global_id(1);
    float2 p = (float2)(x, y) / 12;
    int2 block = convert_int2_rtn(p + 0.6f * noise_curl(seed, (float3)(p / 2, 0.5f)).xy);
    bool drop = random_uniform(seed, block.x, block.y, 0).x < drops;
    state[y * n + x] = drop ? (float2)(0.5f, 0.25f) : (float2)(1, 0);
}

kernel void react(global const float2 *state, global float2 *next, int n, float dt,
                  float Du, float Dv, float F, float k, float3 mouse, int buttons) {
    int x = get_global_id(0), y = get_global_id(1);
    int left = x ? x - 1 : n - 1, right = x + 1 < n ? x + 1 : 0, below = y ? y - 1 : n - 1, above = y + 1 < n ? y + 1 : 0;
    float2 c = state[y * n + x];
    float2 laplacian = state[y * n + left] + state[y * n + right] + state[below * n + x] + state[above * n + x] - 4 * c;
    float reaction = c.x * c.y * c.y;
    c += dt * ((float2)(Du, Dv) * laplacian + (float2)(F * (1 - c.x) - reaction, reaction - (F + k) * c.y));

    // The left button paints V, and any other wipes it away.
    float2 d = (float2)(x, y) + 0.5f - mouse.xy;
    if (buttons && d.x * d.x + d.y * d.y < (buttons & 1 ? 36 : 400)) c = buttons & 1 ? (float2)(0.5f, 0.25f) : (float2)(1, 0);
    next[y * n + x] = c;
}
