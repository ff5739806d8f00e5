// Draws the light that a liquid reflects and scatters, from the images of kernels/engine/liquid.cl.

#define OWN_DEPTH
#define CLIPS_ITSELF
#include "layer.glsl"
#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D colors, places;

void main() {
    vec4 color = texelFetch(colors, ivec2(gl_FragCoord.xy), 0);
    if (color == vec4(0.0)) discard;
    set_depth(texelFetch(places, ivec2(gl_FragCoord.xy), 0).z);
    emit(color);
}
#endif
