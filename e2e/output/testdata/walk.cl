kernel void scatter(global float *x) { x[get_global_id(0)] = 0.1f * (get_global_id(0) + 1); }

kernel void wander(global const float *x, global float *next, float rate, float sway, ulong seed, int step, int wild, float poison) {
    int i = get_global_id(0);
    next[i] = rate * x[i] * (1 - x[i]) + sway + (seed & 3) * 1e-3f;
    if (step + 1 == poison) next[i] = NAN;
    if (step + 1 == wild) ((volatile global float *)next)[1L << 44] = 1;
}

kernel void twice(global const float *x, global float *doubled) { doubled[get_global_id(0)] = 2 * x[get_global_id(0)]; }
