// Lays a picture that kernels drew over the view.

#include "layer.glsl"
#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D colors, depths;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    emit(texelFetch(colors, pixel, 0));
#ifdef DEPTH
    gl_FragDepth = texelFetch(depths, pixel, 0).r;
#endif
}
#endif
