// Reads a 2D field between the corners `low` and `high`. Places in it are in cells, and a value
// belongs to the middle of its cell.

#include "color.glsl"

uniform vec2 cells;
uniform vec3 low, high;

ivec2 on_grid(ivec2 c) { return clamp(c, ivec2(0), ivec2(cells) - 1); }
int index_of(ivec2 c) { return c.y * int(cells.x) + c.x; }

vec4 color_cell(ivec2 c) { return color_sample(index_of(on_grid(c)), on_grid(c)); }

#define BILINEAR(read, p)                                       \
    ivec2 c = ivec2(floor(p - 0.5));                            \
    vec2 f = p - 0.5 - vec2(c);                                 \
    return mix(mix(read(c), read(c + ivec2(1, 0)), f.x), mix(read(c + ivec2(0, 1)), read(c + ivec2(1, 1)), f.x), f.y)

vec4 color_between(vec2 p) { BILINEAR(color_cell, p); }

#ifdef SOURCE
uniform SOURCE source;
uniform SOURCE_WORDS source_units;
float value_cell(ivec2 c) { return SOURCE_SAMPLE(index_of(on_grid(c)), on_grid(c)); }
float value_between(vec2 p) { BILINEAR(value_cell, p); }
#endif
