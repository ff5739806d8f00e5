// Lays a picture that kernels drew over the view.

#include "layer.glsl"
#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D colors, depths;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec4 color = texelFetch(colors, pixel, 0);
#if defined(INSIDE)
    if (color.a < 1.0) discard;
#elif defined(EDGES)
    if (color.a == 1.0) discard;
#endif
    if (color == vec4(0.0)) discard;
    emit(color);
#ifdef DEPTH
    gl_FragDepth = texelFetch(depths, pixel, 0).r;
#endif
}
#endif
