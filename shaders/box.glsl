// Draws the twelve edges of a box. The first four lie in the plane z = low.z.

#include "layer.glsl"
#include "stroke.glsl"

#ifdef VERTEX
uniform vec3 low, high;
uniform vec4 constant_color;

vec3 corner(int i) { return mix(low, high, vec3(i & 1, i >> 1 & 1, i >> 2)); }

void main() {
    int edge = gl_VertexID / 6;
    int from = int[](0, 2, 0, 1, 4, 6, 4, 5, 0, 1, 2, 3)[edge], to = int[](1, 3, 2, 3, 5, 7, 6, 7, 4, 5, 6, 7)[edge];
    stroke(corner(from), corner(to), to_linear(constant_color), to_linear(constant_color));
}
#endif
