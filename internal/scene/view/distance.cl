kernel void measure(global const float4 *pos, global float *radius, float3 middle) {
    size_t i = get_global_id(0);
    radius[i] = distance(pos[i].xyz, middle);
}
