// Draws a 2D field in colour. Where cells are smaller than pixels, several are averaged.

#include "sheet.glsl"

#ifdef FRAGMENT
uniform float opacity;

vec4 color_at(vec2 p) {
#ifdef SMOOTH
    vec4 color = shade(color_between(p));
#else
    vec4 color = shade(color_cell(ivec2(floor(p + 1e-3)))); // The nudge settles a pixel that is exactly on an edge.
#endif
    return vec4(color.rgb, 1.0) * color.a;
}

void main() {
#if defined(PROJECTED)
    vec4 color = is_surveying ? vec4(1.0) : PROJECTED_AT(projected_colors); // The light has other pixels than the camera.
#elif defined(BACKDROP)
    vec4 color = color_at(at);
#else
    vec2 dx = dFdx(at), dy = dFdy(at);
    int taps = int(clamp(ceil(max(length(dx), length(dy)) - 0.26), 1.0, 4.0));
    vec4 color = vec4(0.0);
    for (int i = 0; i < taps * taps; i++) {
        vec2 offset = (vec2(i % taps, i / taps) + 0.5) / float(taps) - 0.5;
        color += color_at(at + offset.x * dx + offset.y * dy) / float(taps * taps);
    }
#endif
    if (color.a <= 0.0 || is_cut_away()) discard;
    emit(color * clamp(opacity, 0.0, 1.0));
}
#endif
