// For derive kernels that take `float16 camera`, which is the view-projection matrix column by column,
// or `float16 lens`, which is the same camera in the form for casting rays.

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

// A lens has these parts. No matrix is inverted, so the near and far planes cost a ray no precision.
//
//   s012  the eye                                       s3  1 if the camera is orthographic, or else 0
//   s456  from the window's middle to its right edge    s7  how many of those the middle is off the line of sight
//   s89a  from the window's middle to its top edge      sb  the same, upwards
//   scde  the line of sight, of length 1
//
// In perspective, the window is taken to be at a distance of 1.

// The way from the line of sight to a place in the window.
static inline float3 camera_aside(float16 lens, int2 window, float2 pixel) {
    float2 size = convert_float2(window), at = (2 * pixel - size) / size + lens.s7b;
    return lens.s456 * at.x + lens.s89a * at.y;
}

// The direction of the ray through a place in the window. Its length is 1.
static inline float3 camera_ray_direction(float16 lens, int2 window, float2 pixel) {
    return lens.s3 != 0 ? lens.scde : normalize(lens.scde + camera_aside(lens, window, pixel));
}

// Where that ray starts, measured from the eye. It keeps its precision however far the eye is from zero.
static inline float3 camera_ray_offset(float16 lens, int2 window, float2 pixel) {
    return lens.s3 != 0 ? camera_aside(lens, window, pixel) : (float3)0;
}

// Where that ray starts in the world.
static inline float3 camera_ray_origin(float16 lens, int2 window, float2 pixel) {
    return lens.s012 + camera_ray_offset(lens, window, pixel);
}

#endif
