// Looks a 2D field up for each pixel of a view, in place of shaders/image.glsl and contours.glsl, where the
// field is too large for OpenGL. They follow the same rules. A place is in cells, and counts from the cell
// `origin`, so that a float tells apart the cells of any field.

#include "color.h"
#include "view.h"

// These are the rows of the matrix that takes a pixel to its place.
#define PLANE_PARAMS float3 to_x, float3 to_y, float3 to_w, int2 origin, int3 cells
#define PLANE_ARGS to_x, to_y, to_w, origin, cells

// Beyond the field and its horizon, this is some place just outside it.
float2 place_at(float2 pixel, PLANE_PARAMS) {
    float3 p = (float3)(pixel, 1);
    float2 place = (float2)(dot(to_x, p), dot(to_y, p)) / dot(to_w, p), side = convert_float2(cells.xy);
    return fmin(fmax(place, -2 * side), 2 * side);
}

int3 on_grid(float2 whole, int2 origin, int3 cells) {
    return (int3)(clamp(add_sat(convert_int2_sat(whole), origin), (int2)0, cells.xy - 1), 0);
}

// Declares the cells round a place, as read(X, cell) gives them, and its place f among them.
#define CELLS_ROUND(T, read, X, place)                                                   \
    float2 first = floor(place - 0.5f), f = place - 0.5f - first;                        \
    int3 a = on_grid(first, origin, cells), b = on_grid(first + 1, origin, cells); \
    CORNERS(T, read, X, a, b)

#ifdef SOURCE_TYPE
// Unlike some drivers' mix, this is exact where the ends are equal. Rounding would draw contours across a plateau.
#define BETWEEN(a, b, part) ((a) + ((b) - (a)) * (part))

float value_between(float2 place, PLANE_PARAMS, SOURCE_PARAMS) {
    CELLS_ROUND(float, SAMPLE_CELL, SOURCE, place);
    return BETWEEN(BETWEEN(v000, v100, f.x), BETWEEN(v010, v110, f.x), f.y);
}

// Each pixel gets its sample, and by how much that grows across the pixel each way.
kernel void project_values(PLANE_PARAMS, SOURCE_PARAMS, int2 window, write_only image2d_t to) {
    PIXEL;
    float2 middle = convert_float2(p) + 0.5f;
#define AT(x, y) value_between(place_at(middle + (float2)(x, y), PLANE_ARGS), PLANE_ARGS, SOURCE_ARGS)
    write_imagef(to, p, (float4)(AT(0, 0), AT(0.5f, 0) - AT(-0.5f, 0), AT(0, 0.5f) - AT(0, -0.5f), 0));
}

#else
#define SHADED(X, c) color_in(c, cells, COLOR_ARGS)

float4 color_of_place(float2 place, PLANE_PARAMS, COLOR_PARAMS) {
#if !SMOOTH
    return SHADED(BY, on_grid(floor(place + 1e-3f), origin, cells));
#elif defined(MAP)
    CELLS_ROUND(float, SAMPLE_CELL, BY, place);
    return shade((float4)BILINEAR(BOUNDED, 0), COLOR_ARGS);
#else
    CELLS_ROUND(float4, SHADED, BY, place);
    return BILINEAR(AS_IT_IS, 0);
#endif
}

// Each pixel gets its premultiplied colour. Where cells are smaller than pixels, up to TAPS each way are averaged.
kernel void project_colors(PLANE_PARAMS, COLOR_PARAMS, int2 window, write_only image2d_t to) {
    PIXEL;
    float2 middle = convert_float2(p) + 0.5f, at = place_at(middle, PLANE_ARGS);
    float2 dx = place_at(middle + (float2)(1, 0), PLANE_ARGS) - at, dy = place_at(middle + (float2)(0, 1), PLANE_ARGS) - at;
    int taps = clamp(ceil(fmax(length(dx), length(dy)) - 0.26f), 1.0f, (float)TAPS);
    float4 sum = 0;
    for (int i = 0; i < taps * taps; i++) {
        float2 offset = ((float2)(i % taps, i / taps) + 0.5f) / taps - 0.5f;
        float4 color = color_of_place(at + offset.x * dx + offset.y * dy, PLANE_ARGS, COLOR_ARGS);
        sum += (float4)(color.xyz, 1) * color.w;
    }
    write_imagef(to, p, sum / (taps * taps));
}
#endif
