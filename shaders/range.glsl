// Gives the range of depths of a translucent layer that kernels draw: from their image, or that of a field's box.

#include "layer.glsl"
#include "screen.glsl"

#ifdef FRAGMENT
#ifdef BOX
uniform vec3 low, high;
uniform bool throughout; // Every pixel of the box needs a profile.

void main() {
    vec2 span = through_box(ray_through(gl_FragCoord.xy), low, high);
    if (!(span.x < span.y)) discard;
    first_output = vec4(-span.x, span.y, NO_RANGE, float(throughout));
}
#else
uniform sampler2D spreads;

void main() { first_output = texelFetch(spreads, ivec2(gl_FragCoord.xy), 0); }
#endif
#endif
