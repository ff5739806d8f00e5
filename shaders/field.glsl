// Reads a 2D field between the corners `low` and `high`. Places in it are in cells, and a value
// belongs to the middle of its cell.

#include "color.glsl"

uniform vec2 cells;
uniform vec3 low, high;

ivec2 on_grid(ivec2 c) { return clamp(c, ivec2(0), ivec2(cells) - 1); }
int index_of(ivec2 c) { return c.y * int(cells.x) + c.x; }

vec4 color_cell(ivec2 c) { return color_sample(index_of(on_grid(c)), on_grid(c)); }

// Unlike mix, this is exact where the ends are equal. Rounding would draw contours across a plateau.
#define BETWEEN(a, b, part) (a + (b - a) * part)

#define BILINEAR(T, read, p)                                                                               \
    ivec2 c = ivec2(floor(p - 0.5));                                                                       \
    vec2 f = p - 0.5 - vec2(c);                                                                            \
    T v00 = read(c), v10 = read(c + ivec2(1, 0)), v01 = read(c + ivec2(0, 1)), v11 = read(c + ivec2(1, 1)); \
    precise T lower = BETWEEN(v00, v10, f.x), upper = BETWEEN(v01, v11, f.x), result = BETWEEN(lower, upper, f.y); \
    return result

vec4 color_between(vec2 p) { BILINEAR(vec4, color_cell, p); }

#ifdef SOURCE
uniform SOURCE source;
uniform SOURCE_WORDS source_units;
float value_cell(ivec2 c) { return SOURCE_SAMPLE(index_of(on_grid(c)), on_grid(c)); }
float value_between(vec2 p) { BILINEAR(float, value_cell, p); }
#endif
