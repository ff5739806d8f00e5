kernel void measure(global const float4 *pos, global float *radius, float3 middle, float reach) {
    size_t i = get_global_id(0);
    radius[i] = length((pos[i].xyz - middle) / reach);
}
