// For derive kernels that take `float16 camera`: the view-projection matrix, column by column.

#ifndef TANDEM_CAMERA_H
#define TANDEM_CAMERA_H

// A point of the world in OpenGL's clip coordinates.
static inline float4 camera_clip(float16 camera, float3 point) {
    return camera.s0123 * point.x + camera.s4567 * point.y + camera.s89ab * point.z + camera.scdef;
}

// The point of the plane z = 0 that is seen at a place in the window, in pixels from its
// bottom left corner. The middle of pixel (x, y) is (x + 0.5, y + 0.5).
static inline float2 camera_plane_point(float16 camera, int2 window, float2 pixel) {
    float2 ndc = 2 * pixel / convert_float2(window) - 1;
    float3 w = camera.s37f, a = camera.s04c - ndc.x * w, b = camera.s15d - ndc.y * w;
    float3 point = cross(a, b);
    return point.xy / point.z;
}

#endif
