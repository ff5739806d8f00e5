// Tone-maps the render target's linear light to premultiplied sRGB, over the background.

#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D light, fields, glow;
uniform vec4 background, blank; // Both are the premultiplied background: in linear light, and in sRGB.
uniform vec4 tile; // It holds the corner and the size of this part of the picture, as shares of the whole.
uniform vec2 corner; // This is where the frame lies in the image that is drawn to.
uniform float exposure, bloom;
out vec4 color;

// Converts linear light from 0 to 1 to sRGB. A quartic in the fourth root stands in for the power.
// It is right to a hundredth of an 8-bit step, and far faster on a CPU.
vec3 to_srgb(vec3 c) {
    vec3 t = inversesqrt(inversesqrt(max(c, 0.003)));
    vec3 curve = (((0.07847535 * t - 0.32903784) * t + 1.11755122) * t + 0.19781203) * t - 0.06480076;
    return mix(c * 12.92, curve, greaterThan(c, vec3(0.0031308)));
}

// Keeps the hue of moderate light, and lets only the very brightest drift towards white.
vec3 filmic(vec3 c) {
    float peak = max(c.r, max(c.g, c.b)), level = peak / (1.0 + peak);
    return mix(c / (1.0 + peak), c / (1.0 + c), level * level);
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy - corner);
    vec4 c = min(texelFetch(light, pixel, 0), 1e30);
#ifdef BLOOM
    c.rgb += bloom * textureLod(glow, tile.xy + uv * tile.zw, 0.0).rgb;
#endif
#ifndef FIELDS
    if (c == vec4(0.0)) {
        color = blank;
        return;
    }
#endif
    c.rgb *= exposure;
#ifdef FILMIC
    c.rgb = filmic(c.rgb);
#endif
#ifdef FIELDS
    c.rgb += texelFetch(fields, pixel, 0).rgb;
#endif
    c = clamp(c + background * (1.0 - c.a), 0.0, 1.0);
#ifndef TRANSPARENT
    color = vec4(to_srgb(c.rgb), 1.0);
#else
    // On a transparent background, added light is as opaque as it is bright.
    float alpha = max(c.a, max(c.r, max(c.g, c.b)));
    color = vec4(to_srgb(c.rgb / max(alpha, 1e-6)), 1.0) * alpha;
#endif
}
#endif
