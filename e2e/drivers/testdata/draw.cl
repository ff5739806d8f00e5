kernel void ring(global float4 *pos) {
    float angle = get_global_id(0);
    pos[get_global_id(0)] = (float4)(cos(angle), sin(angle), angle / 256, 1);
}

kernel void drift(global const float4 *pos, global float4 *next, float3 wind) {
    next[get_global_id(0)] = pos[get_global_id(0)] + (float4)(wind, 0);
}

kernel void ramp(write_only image2d_t picture, int2 window, int step) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(picture, p, (float4)(convert_float2(p) / convert_float2(window), step / 16.0f, 1));
}
