// Lays the images of kernels/engine/liquid.cl over the view. With REFRACTING it replaces the picture of the
// opaque layers by what is seen of that through the liquid. Otherwise it draws the light of the liquid itself.

#include "layer.glsl"
#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D places;

#ifdef REFRACTING
uniform sampler2D tints, light, fields; // The last two are copies of the picture's planes.
uniform vec4 background;                // It is linear and premultiplied.

vec4 refracted(sampler2D plane, vec2 shift, float coverage) {
    return mix(texelFetch(plane, ivec2(gl_FragCoord.xy), 0), textureLod(plane, (gl_FragCoord.xy + shift) / window, 0.0), coverage);
}

void main() {
    vec4 tint = texelFetch(tints, ivec2(gl_FragCoord.xy), 0);
    if (tint == vec4(1.0, 1.0, 1.0, 0.0)) discard;
    vec3 place = texelFetch(places, ivec2(gl_FragCoord.xy), 0).xyz;
    vec4 behind = refracted(light, place.xy, tint.a);
    // The background is added when the picture is tone-mapped, in the same share for all channels. The rest is added here.
    float open = 1.0 - behind.a, left_open = open * min(tint.r, min(tint.g, tint.b));
    vec3 unexposed = background.rgb * (open * tint.rgb - left_open);
#ifdef FIELDS
    out_light = vec4(behind.rgb * tint.rgb, 1.0 - left_open);
    out_field = vec4(refracted(fields, place.xy, tint.a).rgb * tint.rgb + unexposed, 1.0 - left_open);
#else
    out_light = vec4(behind.rgb * tint.rgb + unexposed, 1.0 - left_open);
#endif
    gl_FragDepth = place.z;
}
#else
uniform sampler2D colors;

void main() {
    vec4 color = texelFetch(colors, ivec2(gl_FragCoord.xy), 0);
    if (color == vec4(0.0)) discard;
    gl_FragDepth = texelFetch(places, ivec2(gl_FragCoord.xy), 0).z;
    emit(color);
}
#endif
#endif
