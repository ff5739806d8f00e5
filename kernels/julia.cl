// The Julia set of z² + c. One work-item writes one pixel of a window-sized texture.

#include "tandem/camera.h"

float2 times(float2 a, float2 b) { return (float2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// Follows z and its slope until it escapes, and says how long that took.
int iterate(float2 *z, float2 *slope, float2 c, int iterations) {
    int i = 0;
    for (; i < iterations && z->x * z->x + z->y * z->y < 1e4f; i++) {
        *slope = 2 * times(*z, *slope);
        *z = times(*z, *z) + c;
    }
    return i;
}

kernel void survey(global uchar *trapped, int samples, float2 c, int iterations) {
    int x = get_global_id(0), y = get_global_id(1);
    float2 z = 4 * ((float2)(x, y) + 0.5f) / samples - 2, slope = 0;
    trapped[(size_t)y * samples + x] = iterate(&z, &slope, c, iterations) == iterations;
}

kernel void julia(write_only image2d_t picture, int2 window, float16 camera, float2 c, int iterations) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 z = camera_plane_point(camera, window, convert_float2(pixel) + 0.5f);
    float2 slope = camera_plane_point(camera, window, convert_float2(pixel) + (float2)(1.5f, 0.5f)) - z; // of z, per pixel
    int i = iterate(&z, &slope, c, iterations);
    float3 color = (float3)(0.02f, 0.02f, 0.05f);
    if (i < iterations) {
        // A fractional escape time picks the hue. The distance to the set, in pixels, lights its edge.
        float size = length(z), escape = i + 1 - log2(log2(size));
        float distance = size * log(size) / fmax(length(slope), 1e-30f);
        float t = sqrt(fmax(escape, 0.0f)) / 9;
        float3 hue = 0.5f + 0.5f * cospi(2 * (t + (float3)(0.28f, 0.38f, 0.50f)));
        color = mix(color, hue, smoothstep(0.08f, 0.6f, t));
        color = mix(color, (float3)(1, 0.95f, 0.85f), 0.75f / (1 + 9 * distance));
    }
    write_imagef(picture, pixel, (float4)(color, 1));
}
