kernel void tick(global int *count, int rate, int wild) {
    count[(long)wild << 44] += rate;
}

kernel void ink(global float *paper, float2 mouse, int buttons) {
    int2 cell = (int2)(get_global_id(0), get_global_id(1));
    if (all(cell == convert_int2_rtn(mouse))) paper[20 * cell.y + cell.x] = buttons & 1;
}
