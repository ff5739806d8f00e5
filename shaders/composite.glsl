// Lays the ordered translucent layers over the opaque ones. Their weighted sums give the colour, and their
// coverage is exact, so an error in a weight can change neither the brightness nor what shows through.

#include "screen.glsl"

#ifdef FRAGMENT
uniform SUMS light_sums, field_sums;
layout(location = 0) out vec4 out_light;
layout(location = 1) out vec4 out_field;

void main() {
    vec4 light = texelFetch(light_sums, ivec2(gl_FragCoord.xy), SAMPLE), field = texelFetch(field_sums, ivec2(gl_FragCoord.xy), SAMPLE);
    if (field.a <= 0.0) discard;
    float factor = light.a > 0.0 ? field.a / light.a : 0.0;
    out_light = vec4(light.rgb * factor, field.a);
    out_field = vec4(field.rgb * factor, field.a);
}
#endif
