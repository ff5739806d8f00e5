// Lays a picture that kernels drew over the view.

#include "layer.glsl"
#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D colors, depths;

#ifdef STRETCH
uniform vec2 drawn; // The kernels filled so many pixels, from the corner.

// Unlike mix, this is exact where the ends are equal, so that what is opaque stays so.
vec4 between(vec4 a, vec4 b, float part) { return a + (b - a) * part; }
#endif

void main() {
#ifdef STRETCH
    vec2 at = clamp(gl_FragCoord.xy * (drawn / vec2(textureSize(colors, 0))) - 0.5, vec2(0.0), drawn - 1.0), part = fract(at);
    ivec4 p = ivec4(at, ceil(at));
    vec4 color = between(between(texelFetch(colors, p.xy, 0), texelFetch(colors, p.zy, 0), part.x),
                         between(texelFetch(colors, p.xw, 0), texelFetch(colors, p.zw, 0), part.x), part.y);
#else
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 color = texelFetch(colors, pixel, 0);
#endif
#if defined(INSIDE)
    if (color.a < 1.0) discard;
#elif defined(EDGES)
    if (color.a == 1.0) discard;
#endif
    if (color == vec4(0.0)) discard;
    emit(color);
#if defined(DEPTH) && defined(STRETCH)
    gl_FragDepth = min(min(texelFetch(depths, p.xy, 0).r, texelFetch(depths, p.zy, 0).r), min(texelFetch(depths, p.xw, 0).r, texelFetch(depths, p.zw, 0).r));
#elif defined(DEPTH)
    gl_FragDepth = texelFetch(depths, pixel, 0).r;
#endif
}
#endif
