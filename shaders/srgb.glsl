// Converts sRGB to linear light. user.glsl puts this before a user's shader, so each name that is
// defined here must be given a prefix there.

vec3 to_linear(vec3 c) {
    return mix(c / 12.92, pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec4 to_linear(vec4 c) { return vec4(to_linear(c.rgb), c.a); }
