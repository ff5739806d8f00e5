// Follows a user's fragment shader, whose main has been renamed. It takes TANDEM_OUT from sRGB
// with straight alpha to what the film holds.

#undef main

uniform bool tandem_is_field;
out vec4 tandem_field;

void main() {
    tandem_main();
    vec4 c = max(TANDEM_OUT, 0.0);
    c.rgb = mix(c.rgb / 12.92, pow((c.rgb + 0.055) / 1.055, vec3(2.4)), greaterThan(c.rgb, vec3(0.04045)));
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
