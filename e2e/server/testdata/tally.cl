int cell(void) { return get_global_id(1) * get_global_size(0) + get_global_id(0); }

// No system has memory at this address.
void write_far_away(__global float *u) { *(__global float *)((ulong)u | 0x4000000000000000UL) = 1; }

__kernel void begin(__global float *u, int stillborn) {
    u[cell()] = 0;
    if (stillborn == 1) write_far_away(u);
}

__kernel void add(__global float *u, float rate, int step, int poison, int crash, int loud) {
    u[cell()] += step + 1 == poison ? NAN : rate;
    if (step + 1 == crash) write_far_away(u);
    if (loud && cell() == 0) printf("hello from step %d\n", step + 1);
}

__kernel void twice(__global const float *u, __global float *doubled) { doubled[cell()] = 2 * u[cell()]; }
