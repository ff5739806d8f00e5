// Replaces the picture by what is seen of it through a liquid, and in the liquid's shadow.
// kernels/engine/liquid.cl writes the tints and the places.

#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D tints, places;
uniform sampler2D light, fields; // These are copies of the picture's planes.
uniform vec4 background;         // It is linear and premultiplied.
uniform vec2 window;
layout(location = 0) out vec4 out_light;
layout(location = 1) out vec4 out_field;

vec4 refracted(sampler2D plane, vec2 shift, float coverage) {
    return mix(texelFetch(plane, ivec2(gl_FragCoord.xy), 0), textureLod(plane, (gl_FragCoord.xy + shift) / window, 0.0), coverage);
}

void main() {
    vec4 tint = texelFetch(tints, ivec2(gl_FragCoord.xy), 0);
    if (tint == vec4(1.0, 1.0, 1.0, 0.0)) discard;
    vec3 place = texelFetch(places, ivec2(gl_FragCoord.xy), 0).xyz;
    vec4 behind = refracted(light, place.xy, tint.a);
    // Tone mapping adds the background, in the same share for all channels. What a channel lets through beyond that is added here.
    // All of an opaque background is, since an alpha near 1 has few digits left.
    float open = 1.0 - behind.a, left_open = background.a < 1.0 ? open * min(min(tint.r, tint.g), min(tint.b, 1.0)) : 0.0;
    vec3 unexposed = background.rgb * (open * tint.rgb - left_open);
#ifdef FIELDS
    out_light = vec4(behind.rgb * tint.rgb, 1.0 - left_open);
    out_field = vec4(refracted(fields, place.xy, tint.a).rgb * tint.rgb + unexposed, 1.0 - left_open);
#else
    out_light = vec4(behind.rgb * tint.rgb + unexposed, 1.0 - left_open);
#endif
    gl_FragDepth = place.z;
}
#endif
