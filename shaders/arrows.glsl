// Draws an arrow for each pair of positions, which are in the view's units. It takes nine vertices.

#include "layer.glsl"

uniform float width, opacity;

#ifdef VERTEX
#include "color.glsl"

uniform samplerBuffer positions;
flat out vec4 color;

void main() {
    int arrow = gl_VertexID / 9, k = gl_VertexID % 9;
    vec3 from = texelFetch(positions, 2 * arrow).xyz, to = texelFetch(positions, 2 * arrow + 1).xyz;
    vec4 tail = camera * vec4(from, 1.0), tip = camera * vec4(to, 1.0);
    vec2 along = to_pixels(tip) - to_pixels(tail);
    float size = length(along);
    gl_Position = NOWHERE;
    color = color_of(2 * arrow);
    if (!finite(from) || !finite(to) || min(ahead(tail), ahead(tip)) <= 0.0 || size == 0.0) return;

    // A short arrow shrinks whole, so that its head never swallows it.
    float thick = min(width, size / 8.0), neck = 1.0 - 4.5 * thick / size;
    vec2 shape = vec2[](vec2(0, -0.5), vec2(0, 0.5), vec2(neck, -0.5), vec2(neck, -0.5), vec2(0, 0.5), vec2(neck, 0.5),
                        vec2(neck, -1.9), vec2(neck, 1.9), vec2(1, 0))[k];
    tail = lifted(tail, 4.0 * thick);
    tip = lifted(tip, 4.0 * thick);
    vec3 at = mix(tail.xyz / tail.w, tip.xyz / tip.w, shape.x);
    gl_Position = vec4(at.xy + vec2(-along.y, along.x) / size * shape.y * thick * 2.0 / window, at.z, 1.0);
}
#else
flat in vec4 color;

void main() { blend(color.rgb, color.a * opacity); }
#endif
