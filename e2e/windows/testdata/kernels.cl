// Moves a point up and down, with a period of 16 steps.
kernel void bob(global float4 *moving, int step, int work) {
    float y = (step + 1) % 16 / 32.0f;
    for (volatile int i = 0; i < work; i++) {}
    moving[0].y = y;
}

// Every pixel tells its place, the picture's size and the step.
kernel void ramp(write_only image2d_t picture, int2 window, int step) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    if (all(p < window)) write_imagef(picture, p, (float4)(convert_float2(p) / convert_float2(window), step % 16 / 16.0f, 1));
}

// The left button inks the cell under the mouse.
kernel void ink(global float *paper, float3 mouse, int buttons) {
    int2 cell = convert_int2_rtn(mouse.xy);
    if (buttons & 1 && all(cell >= 0 && cell < 8)) paper[8 * cell.y + cell.x] = 1;
}
