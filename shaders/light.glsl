// Lights a surface. kernels/engine/light.h does the same for kernels.

uniform vec3 sun; // It points towards the light, in the camera's space.

#ifdef DARKENING
uniform sampler2D survey_image, shade_image; // kernels/engine/shade.cl makes the second from the first.
uniform vec2 darkness;                       // It holds the strengths of the shadows and of the occlusion.

// Returns the share of its light that is left to a surface of the survey, given its shade. Some of the light from
// all round is that of the lit things nearby, so it too is lost in a shadow, and twice over in a hollow. The direct
// light feels half of the occlusion, which gives depth even without shadows.
float left_by(vec2 shade, vec4 seen) {
    vec2 left = max(1.0 - darkness * (1.0 - shade), 0.0);
    return seen.w < 0.0 ? 1.0 : mix((0.65 + 0.35 * left.x) * left.y * left.y, left.x * (0.5 + 0.5 * left.y), seen.w);
}

// The same for this fragment.
float unshaded(vec4 seen) {
    ivec2 pixel = ivec2(gl_FragCoord.xy), best = pixel, last = textureSize(survey_image, 0) - 1;
    float least = abs(texelFetch(survey_image, pixel, 0).x - seen.x);
    // At an edge, the pixel's shade is that of another surface, and a neighbour has this one's.
    if (least > 0.004 * seen.x) {
        for (int i = 0; i < 9; i++) {
            ivec2 other = clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), last);
            float apart = abs(texelFetch(survey_image, other, 0).x - seen.x);
            if (apart < least) best = other;
            least = min(least, apart);
        }
    }
    return left_by(texelFetch(shade_image, best, 0).xy, seen);
}
#else
float unshaded(vec4 seen) { return 1.0; }
#endif

// Notes the fragment for the survey: its z, its normal in the camera's space, and the share of its light that is direct.
void set_surface(float z, vec3 normal, float direct) { surface = vec4(z, normal.xy / max(1.0 - normal.z, 1e-3), direct); }

// The point is in the camera's space, the normal is not, and either side may be seen.
vec3 lit(vec3 color, vec3 point, vec3 normal) {
    vec3 sight = orthographic() ? vec3(0.0, 0.0, 1.0) : normalize(point);
    normal = dot(normal, normal) > 0.0 ? normalize((vec4(normal, 0.0) * lens).xyz) : -sight;
    if (dot(normal, sight) > 0.0) normal = -normal;
    float facing = min(-dot(normal, sight), 1.0), cosine = max(dot(normal, sun), 0.0);
    float gloss = cosine > 0.0 ? pow(max(dot(normal, normalize(sun - sight)), 0.0), 60.0) : 0.0;
    vec3 direct = color * 0.64 * cosine + 0.13 * gloss;
    vec3 total = color * (0.16 + 0.07 * normal.y + 0.2 * facing) + 0.05 * pow(1.0 - facing, 4.0) + direct;
    set_surface(point.z, normal, max(dot(direct, vec3(1.0)), 0.0) / max(dot(total, vec3(1.0)), 1e-20));
    return total * unshaded(surface);
}
