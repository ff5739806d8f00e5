// This goes before a user's fragment shader, so that none of the user's names or macros can reach it.
// Each name that it leaves behind starts with tandem_, which becomes a prefix that the user's text lacks.

#define to_linear tandem_to_linear
#include "srgb.glsl"
#undef to_linear

uniform bool tandem_is_field;
uniform vec4 tandem_corner; // This is where the tile lies in the picture.
out vec4 tandem_field;

// Converts the user's output, which is sRGB with straight alpha, to the premultiplied linear colour
// that the render target holds.
void tandem_finish(inout vec4 color) {
    vec4 c = tandem_to_linear(max(color, 0.0));
#if defined(tandem_ADD)
    c = vec4(c.rgb * c.a, 0.0);
#elif defined(tandem_ALPHA)
    c = vec4(c.rgb, 1.0) * min(c.a, 1.0);
#else
    c.a = 1.0;
#endif
    color = tandem_is_field ? vec4(0.0, 0.0, 0.0, c.a) : c;
    tandem_field = tandem_is_field ? c : vec4(0.0, 0.0, 0.0, c.a);
}
