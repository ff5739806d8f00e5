// This follows a user's fragment shader, whose main has been renamed. It converts TANDEM_OUT from
// sRGB with straight alpha to the premultiplied linear colour that the render target holds.

#undef main

// The user's shader may have a function or a macro called to_linear of its own.
#undef to_linear
#define to_linear tandem_to_linear
#include "srgb.glsl"

uniform bool tandem_is_field;
out vec4 tandem_field;

void main() {
    tandem_main();
    vec4 c = to_linear(max(TANDEM_OUT, 0.0));
#if defined(TANDEM_ADD)
    c = vec4(c.rgb * c.a, 0.0);
#elif defined(TANDEM_ALPHA)
    c = vec4(c.rgb, 1.0) * min(c.a, 1.0);
#else
    c.a = 1.0;
#endif
    TANDEM_OUT = tandem_is_field ? vec4(0.0, 0.0, 0.0, c.a) : c;
    tandem_field = tandem_is_field ? c : vec4(0.0, 0.0, 0.0, c.a);
}
