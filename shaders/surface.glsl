// Draws a 2D field as a lit height map, of `quads` squares. Light and colour follow every cell.

#include "layer.glsl"
#include "field.glsl"

uniform vec2 quads;
uniform float ground, height; // A value whose share is 0 lies at the ground, and one whose share is 1 so much higher.

vec3 point_of(vec2 p, float value) { return vec3(mix(low.xy, high.xy, p / cells), ground + share_of(value, SOURCE_UNITS) * height); }
vec3 point_at(vec2 p) { return point_of(p, value_between(p)); }

#ifdef VERTEX
out vec2 at;

#ifdef COARSE
uniform samplerBuffer heights; // kernels/engine/surface.cl gives each vertex its sample.
#endif

void main() {
    int index = gl_VertexID / 6, corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
    ivec2 vertex = ivec2(index % int(quads.x), index / int(quads.x)) + ivec2(corner & 1, corner >> 1);
    at = 0.5 + vec2(vertex) / quads * (cells - 1.0);
#ifdef COARSE
    vec3 point = point_of(at, texelFetch(heights, vertex.y * (int(quads.x) + 1) + vertex.x).x);
#else
    vec3 point = point_at(at);
#endif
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
