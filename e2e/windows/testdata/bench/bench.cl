#include "shade.h"

kernel void ink(global float *paper, float2 mouse, int buttons) {
    int2 cell = (int2)(get_global_id(0), get_global_id(1));
    if (buttons && all(cell == convert_int2_rtn(mouse))) paper[8 * cell.y + cell.x] = 1;
}

kernel void show(global const float *paper, global float4 *picture, float level, int lit, float4 tint) {
    int i = 8 * get_global_id(1) + get_global_id(0);
    picture[i] = (float4)(level, paper[i], lit + SHADE, 1) + (float4)(tint.xyz, 0);
}
