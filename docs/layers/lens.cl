// Depth of field: what lies nearer or farther than the focus spreads over a disc.

constant sampler_t clamped = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Returns the radius of that disc, as a share of the largest.
float spread(float depth, float focus) { return fmin(fabs(1 - focus / depth), 1.0f); }

kernel void defocus(read_only image2d_t frame, read_only image2d_t depth, write_only image2d_t blurred,
                    int2 window, float focus, float aperture) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float here = read_imagef(depth, clamped, p).x, largest = aperture * window.y;
    float2 way = (float2)(1, 0);
    float4 sum = 0;
    for (int i = 0; i < 128; i++) { // The samples lie on a spiral, which turns by the golden angle.
        way = -0.7374f * way + 0.6755f * (float2)(-way.y, way.x);
        float away = largest * i / 128;
        int2 q = p + convert_int2_rte(away * way);
        float there = read_imagef(depth, clamped, q).x, radius = largest * spread(there, focus);
        if (there > here) radius = fmin(radius, largest * spread(here, focus)); // Nothing spreads over what is in front of it.
        float weight = clamp(radius - away + 0.5f, 0.0f, 1.0f) * (i + 0.5f) / (radius * radius + 0.25f);
        float3 color = read_imagef(frame, clamped, q).xyz;
        sum += weight * (float4)(color * color, 1); // The square of sRGB is close to linear light.
    }
    write_imagef(blurred, p, (float4)(sqrt(sum.xyz / sum.w), 1));
}
