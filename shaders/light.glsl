// Lights a surface. kernels/engine/light.h does the same for kernels.

uniform vec3 sun; // It points towards the light, in the camera's space.

#ifdef DARKENING
uniform sampler2D shade_image; // kernels/engine/shade.cl writes it.
uniform vec2 darkness;         // It holds the strengths of the shadows and of the occlusion.

// Returns the share of its light that is left to a surface of the survey.
float unshaded(vec4 seen) {
    ivec2 pixel = ivec2(gl_FragCoord.xy), last = textureSize(shade_image, 0) - 1;
    vec3 best = texelFetch(shade_image, pixel, 0).xyz;
    // At an edge, the pixel's shade is that of another surface, and a neighbour has this one's.
    if (abs(best.z - seen.x) > 0.004 * seen.x) {
        for (int i = 0; i < 9; i++) {
            vec3 other = texelFetch(shade_image, clamp(pixel + ivec2(i % 3, i / 3) - 1, ivec2(0), last), 0).xyz;
            if (abs(other.z - seen.x) < abs(best.z - seen.x)) best = other;
        }
    }
    vec2 lost = darkness * (1.0 - best.xy);
    return seen.w < 0.0 ? 1.0 : (1.0 - seen.w * lost.x) * max(1.0 - lost.y, 0.0);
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
