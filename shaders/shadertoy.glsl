// This follows user.glsl, before a shader that has Shadertoy's mainImage in place of main.

#define HW_PERFORMANCE 1

uniform vec3 iResolution;
uniform float iTime;
uniform float iTimeDelta;
uniform float iFrameRate;
uniform int iFrame;
uniform vec4 iMouse;
uniform vec4 iDate;
uniform float iSampleRate;
uniform float iChannelTime[4];
uniform vec3 iChannelResolution[4];
uniform tandem_CHANNEL0 iChannel0;
uniform tandem_CHANNEL1 iChannel1;
uniform tandem_CHANNEL2 iChannel2;
uniform tandem_CHANNEL3 iChannel3;

out vec4 tandem_color;

// These are the arguments of mainImage. It may be a macro, which may assign to either.
vec4 tandem_result;
vec2 tandem_pixel;

void tandem_before_image() {
    tandem_result = vec4(0.0);
    tandem_pixel = gl_FragCoord.xy + tandem_corner.xy;
}

// A browser's canvas holds 0 to 1, and shows NaN as 0. Many shaders count on both.
void tandem_after_image() {
    bvec4 is_nan = greaterThan(floatBitsToUint(tandem_result) & 0x7FFFFFFFu, uvec4(0x7F800000u));
    tandem_color = clamp(mix(tandem_result, vec4(0.0), is_nan), 0.0, tandem_BRIGHTEST);
    if (!tandem_KEEPS_ALPHA) tandem_color.a = 1.0;
}
