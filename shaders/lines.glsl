// Draws segments between the elements of a buffer.

#include "layer.glsl"
#include "color.glsl"

// Values are interpolated and then mapped, so that every colour of a line is one of the map's.
#ifdef MAP
#define SHADED
#define END_COLOR(index) color_sample(index, ivec2(0))
#else
#define END_COLOR(index) color_of(index)
#endif
#include "stroke.glsl"

#ifdef VERTEX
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
    vec3 from = place_of(vec3(texelFetch(positions, ends.x).xyz)), to = place_of(vec3(texelFetch(positions, ends.y).xyz));
    stroke(from, to, END_COLOR(ends.x), END_COLOR(ends.y));
}
#endif
