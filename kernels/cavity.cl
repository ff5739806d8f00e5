// A square box of n x n fluid cells, whose lid slides to the right. The walls lie half a cell outside.

#include "d2q9.h"
#include "tandem/random.h"

// Each population comes from the neighbour behind it or, where that is a wall, bounces back.
kernel void stream_collide(global const float *restrict f, global float *restrict next, int n, float lid, float viscosity) {
    int x = get_global_id(0), y = get_global_id(1), cell = y * n + x, cells = n * n;
    if (x >= n || y >= n) return;
    float in[9];
    EACH_DIRECTION(i) {
        bool top = CY[i] < 0 && y == n - 1, still = (CY[i] > 0 && y == 0) | (CX[i] > 0 && x == 0) | (CX[i] < 0 && x == n - 1);
        float streamed = f[i * cells + cell - CY[i] * n - CX[i]], bounced = f[OPPOSITE[i] * cells + cell];
        in[i] = still ? bounced : top ? bounced + wall_push(lid, i) : streamed;
    }
    put_fluid(next, cell, cells, collide(moments(in), viscosity));
}

// The mouse drags the fluid under it along, no faster than the lid.
kernel void stir(global float *f, int n, float lid, float3 mouse, float3 mouse_move) {
    int x = get_global_id(0), y = get_global_id(1), cell = y * n + x;
    float grip = 1 - distance((float2)(x, y) + 0.5f, mouse.xy) / (0.06f * n);
    if (grip <= 0) return;
    Fluid c = fluid_of(f, cell, n * n);
    float2 pull = mouse_move.xy * lid / fmax(length(mouse_move.xy), lid);
    float2 push = 0.05f * grip * (pull - (float2)(c.u, c.v));
    EACH_DIRECTION(i) f[i * n * n + cell] += 3 * WEIGHT[i] * (CX[i] * push.x + CY[i] * push.y);
}

// Tracers lie in the unit square. Each jumps far away now and then, which keeps them evenly spread.
kernel void scatter(global float2 *tracers, ulong seed) {
    tracers[get_global_id(0)] = random_uniform(seed, get_global_id(0), 0, 0).xy;
}

kernel void drift(global const float2 *wind, global float2 *tracers, int n, float lid, int stride, ulong seed, uint step) {
    int i = get_global_id(0);
    float4 luck = random_uniform(seed, i, step, 1);
    float2 moved = clamp(carried(wind, n, n, n * tracers[i], stride), (float2)(0.5f), (float2)(n - 0.5f)) / n;
    tracers[i] = luck.z < 0.05f * stride * lid / n ? fmod(moved + 0.2f + 0.6f * luck.xy, (float2)(1)) : moved;
}
