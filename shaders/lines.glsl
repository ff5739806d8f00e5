// Draws segments between the elements of a buffer.

#include "layer.glsl"
#include "stroke.glsl"

#ifdef VERTEX
#include "color.glsl"

uniform POSITIONS positions;
uniform int count, strip;
#ifdef INDICES
uniform INDICES indices;
#endif

void main() {
    int segment = gl_VertexID / 6;
#ifdef INDICES
    ivec2 ends = ivec2(texelFetch(indices, 2 * segment).r, texelFetch(indices, 2 * segment + 1).r);
#else
    ivec2 ends = ivec2(0, 1) + segment / (strip - 1) * strip + segment % (strip - 1);
#endif
    gl_Position = NOWHERE;
    if (min(ends.x, ends.y) < 0 || max(ends.x, ends.y) >= count) return;
    stroke(vec3(texelFetch(positions, ends.x).xyz), vec3(texelFetch(positions, ends.y).xyz), color_of(ends.x), color_of(ends.y));
}
#endif
