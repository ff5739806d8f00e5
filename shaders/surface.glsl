// Draws a 2D field as a lit height map, of `quads` squares. Light and colour follow every cell.

#include "layer.glsl"
#include "field.glsl"

uniform vec2 quads;
uniform float ground, height; // A value whose share is 0 lies at the ground, and one whose share is 1 so much higher.

vec3 point_at(vec2 p) { return vec3(mix(low.xy, high.xy, p / cells), ground + share_of(value_between(p), SOURCE_UNITS) * height); }

#ifdef VERTEX
out vec2 at;

vec2 grid_corner(ivec2 quad, int corner) { return 0.5 + vec2(quad + ivec2(corner & 1, corner >> 1)) / quads * (cells - 1.0); }

void main() {
    int index = gl_VertexID / 6;
    ivec2 quad = ivec2(index % int(quads.x), index / int(quads.x));
    at = grid_corner(quad, int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6]);
    vec3 point = point_at(at);
    // A vertex that is not finite takes its triangles with it.
    gl_ClipDistance[0] = finite(point) ? 1e-30 : -1e30;
    gl_Position = camera * vec4(point.xy, finite(point) ? point.z : ground, 1.0);
}
#else
#include "light.glsl"

in vec2 at;

void main() {
    vec2 a = max(at - 0.5, 0.5), b = min(at + 0.5, cells - 0.5);
    vec3 normal = cross(normalize(point_at(vec2(b.x, at.y)) - point_at(vec2(a.x, at.y))), normalize(point_at(vec2(at.x, b.y)) - point_at(vec2(at.x, a.y))));
    vec3 point = point_at(at);
    if (!finite(point)) discard;
    emit(vec4(lit(shade(color_between(at)).rgb, to_view(point), finite(normal) ? normal : vec3(0.0)), 1.0));
}
#endif
