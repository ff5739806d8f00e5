// Copies a part of a post layer's picture, which is premultiplied sRGB, and makes a valid colour of whatever it holds.

#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D picture;
uniform vec2 corner; // This is where the part lies in the picture.
uniform bool opaque;
out vec4 color;

void main() {
    vec4 c = texelFetch(picture, ivec2(gl_FragCoord.xy + corner), 0);
    // NaN becomes 0. This tests the bits, because compilers assume that arithmetic has no NaN.
    c = mix(c, vec4(0.0), greaterThan(floatBitsToUint(c) & 0x7FFFFFFFu, uvec4(0x7F800000u)));
    float alpha = opaque ? 1.0 : clamp(c.a, 0.0, 1.0);
    color = vec4(clamp(c.rgb, 0.0, alpha), alpha);
}
#endif
