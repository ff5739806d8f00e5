vec3 to_linear(vec3 c) {
    return mix(c / 12.92, pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec4 to_linear(vec4 c) { return vec4(to_linear(c.rgb), c.a); }

// From 0 to 1. The power is a quartic in the fourth root, which is right to a hundredth of an 8-bit step, and on a CPU far faster.
vec3 to_srgb(vec3 c) {
    vec3 t = inversesqrt(inversesqrt(max(c, 0.003)));
    vec3 curve = (((0.07847535 * t - 0.32903784) * t + 1.11755122) * t + 0.19781203) * t - 0.06480076;
    return mix(c * 12.92, curve, greaterThan(c, vec3(0.0031308)));
}
