// Stores a layer's fragment in the way that the pass needs; render/pass.go lists the passes. The includer has
// the first output, and defines PLACED(number), which gives an output its place.

uniform bool is_field;
uniform vec3 depth_scale;

#define NOT_SURFACE vec4(0.0, 0.0, 0.0, -1.0)

#ifdef SURVEYING
const bool is_surveying = true;
#else
const bool is_surveying = false;
#endif

// Returns the camera's z at a depth.
float z_of_depth(float depth) { return depth_scale.x / (1.0 - depth + depth_scale.y) + depth_scale.z * depth; }

#if defined(RANGING) || defined(PROFILING) || defined(WEIGHING) || defined(DIMMING)
#include "depth_profile.glsl"
#endif

#ifdef PROFILING
PLACED(1) out vec4 other_outputs[5];
#else
PLACED(1) out vec4 other_outputs[1];
#endif

// A colour covers what is behind it in both planes: the light, which is tone-mapped, and the fields, which are not.
vec4 store_color(vec4 color, float coverage) {
    other_outputs[0] = vec4(is_field ? color.rgb : vec3(0.0), coverage);
    return vec4(is_field ? vec3(0.0) : color.rgb, color.a);
}

// Returns the first output for a premultiplied colour, and writes the others.
vec4 store_fragment(vec4 color, ivec2 pixel, float z, vec4 surface) {
#if defined(SURVEYING)
    return surface.w < 0.0 ? vec4(z, surface.yzw) : surface;
#elif defined(RANGING)
    return color.a > 0.0 ? vec4(-z, z, color.a > 0.9995 ? -z : NO_RANGE, 1.0) : vec4(NO_RANGE);
#elif defined(PROFILING)
    Slot slot = slot_of(z, range_at(pixel));
    vec3 moments = slot.hidden ? vec3(0.0) : moments_of(thickness_of(color.a), slot);
    vec4 front = vec4(equal(ivec4(slot.bin), ivec4(0, 1, 2, 3))), back = vec4(equal(ivec4(slot.bin), ivec4(4, 5, 6, 7)));
    other_outputs[0] = moments.x * back;
    other_outputs[1] = moments.y * front;
    other_outputs[2] = moments.y * back;
    other_outputs[3] = moments.z * front;
    other_outputs[4] = moments.z * back;
    return moments.x * front;
#elif defined(WEIGHING)
    return store_color(color * (WEIGHT_UNIT * max(fragment_share(pixel, z, thickness_of(color.a)), LEAST_SHARE)), color.a);
#elif defined(DIMMING)
    return store_color(color * fragment_share(pixel, z, 0.0), 0.0);
#else
    return store_color(color, color.a);
#endif
}
