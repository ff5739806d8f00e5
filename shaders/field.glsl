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

// Interpolates four corners, which are named by their x and y. GLSL 4.10 cannot continue a macro's line, so each type has a function.
vec4 bilinear(vec4 v00, vec4 v10, vec4 v01, vec4 v11, vec2 f) {
    precise vec4 lower = BETWEEN(v00, v10, f.x), upper = BETWEEN(v01, v11, f.x), result = BETWEEN(lower, upper, f.y);
    return result;
}

float bilinear(float v00, float v10, float v01, float v11, vec2 f) {
    precise float lower = BETWEEN(v00, v10, f.x), upper = BETWEEN(v01, v11, f.x), result = BETWEEN(lower, upper, f.y);
    return result;
}

#define CORNERS(read, c) read(c), read(c + ivec2(1, 0)), read(c + ivec2(0, 1)), read(c + ivec2(1, 1))

vec4 color_between(vec2 p) {
    ivec2 c = ivec2(floor(p - 0.5));
    return bilinear(CORNERS(color_cell, c), p - 0.5 - vec2(c));
}

#ifdef SOURCE
uniform SOURCE source;
uniform SOURCE_WORDS source_units;
float value_cell(ivec2 c) { return SOURCE_SAMPLE(index_of(on_grid(c)), on_grid(c)); }

float value_between(vec2 p) {
    ivec2 c = ivec2(floor(p - 0.5));
    return bilinear(CORNERS(value_cell, c), p - 0.5 - vec2(c));
}
#endif
