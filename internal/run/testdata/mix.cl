#define FACTOR 3

kernel void mix_in(global const uint *u, global uint *next, int rate, int step, float2 mouse, int buttons) {
    size_t i = get_global_id(0);
    next[i] = u[i] * FACTOR + u[(i + 1) % 4] + rate + step + buttons * (int)mouse.x;
}

kernel void spoil(global float *level, int step, int poison) { *level += step + 1 == poison ? NAN : 1; }
