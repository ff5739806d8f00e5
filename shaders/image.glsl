// A 2D field on a rectangle. Where cells are smaller than pixels, several are averaged.

#include "layer.glsl"

uniform vec2 cells;

#ifdef VERTEX
uniform vec3 low, high;
out vec2 at; // in cells

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    at = corner * cells;
#ifdef BACKDROP
    gl_Position = vec4(corner * 2.0 - 1.0, 1.0, 1.0);
#else
    gl_Position = camera * vec4(mix(low.xy, high.xy, corner), low.z, 1.0);
#endif
}
#else
#include "color.glsl"

uniform float opacity;
in vec2 at;

vec4 cell(ivec2 c) {
    c = clamp(c, ivec2(0), ivec2(cells) - 1);
    return color_sample(c.y * int(cells.x) + c.x, c);
}

vec4 sample_at(vec2 p) {
#ifdef SMOOTH
    ivec2 c = ivec2(floor(p - 0.5));
    vec2 f = p - 0.5 - vec2(c);
    return mix(mix(cell(c), cell(c + ivec2(1, 0)), f.x), mix(cell(c + ivec2(0, 1)), cell(c + ivec2(1, 1)), f.x), f.y);
#else
    return cell(ivec2(floor(p + 1e-3))); // the nudge settles a pixel that is exactly on an edge
#endif
}

void main() {
    vec2 dx = dFdx(at), dy = dFdy(at);
    int taps = int(clamp(ceil(max(length(dx), length(dy)) - 0.26), 1.0, 4.0));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < taps * taps; i++) {
        vec2 offset = (vec2(i % taps, i / taps) + 0.5) / float(taps) - 0.5;
        vec4 color = shade(sample_at(at + offset.x * dx + offset.y * dy));
        sum += vec4(color.rgb, 1.0) * color.a;
    }
    emit(sum * clamp(opacity, 0.0, 1.0) / float(taps * taps));
}
#endif
