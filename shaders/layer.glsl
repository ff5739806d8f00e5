// Every layer's shader starts with this.

#include "srgb.glsl"
#include "units.glsl"

uniform mat4 camera, lens; // They are in the view's units. kernels/engine/view.h explains lens.
uniform vec2 window;

const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0); // A vertex here is clipped away.

// These test the bits, because compilers assume that arithmetic has no NaN.
bool finite(float v) { return (floatBitsToUint(v) & 0x7F800000u) != 0x7F800000u; }
bool finite(vec3 v) { return finite(v.x) && finite(v.y) && finite(v.z); }
bool is_nan(float v) { return (floatBitsToUint(v) & 0x7FFFFFFFu) > 0x7F800000u; }

bool orthographic() { return vec3(camera[0].w, camera[1].w, camera[2].w) == vec3(0.0); }

// This is positive for a point ahead of the camera, given its clip coordinates.
float ahead(vec4 clip) { return orthographic() ? clip.z + clip.w : clip.w; }

// Returns a point in the camera's space.
vec3 to_view(vec3 point) { return (vec4(point, 1.0) * lens).xyz; }

vec2 to_pixels(vec4 clip) { return (clip.xy / clip.w * 0.5 + 0.5) * window; }

// The origin is at the camera's z = 0, and z grows by 1 along the direction.
struct Ray {
    vec3 origin, direction;
};

// Returns the ray through a place in the picture, in the world.
Ray ray_through(vec2 pixel) {
    vec2 p = (2.0 * pixel / window - 1.0) * lens[3].xy + lens[3].zw;
    vec3 origin = vec3(orthographic() ? p : vec2(0.0), 0.0), direction = vec3(orthographic() ? vec2(0.0) : p, 1.0);
    return Ray(mat3(lens) * (origin - vec3(lens[0].w, lens[1].w, lens[2].w)), mat3(lens) * direction);
}

vec3 point_on(Ray ray, float z) { return ray.origin + z * ray.direction; }

// Returns the part of a ray that is in a box and ahead of the camera. It is empty unless x < y.
vec2 through_box(Ray ray, vec3 lower, vec3 upper) {
    vec3 per_unit = 1.0 / mix(ray.direction, vec3(1e-20), equal(ray.direction, vec3(0.0)));
    vec3 a = (lower - ray.origin) * per_unit, b = (upper - ray.origin) * per_unit, first = min(a, b), last = max(a, b);
    return vec2(max(max(first.x, first.y), max(first.z, 0.0)), min(min(last.x, last.y), last.z));
}

// Brings a point nearer by the width of some pixels. A line has one depth across its width, so
// without this a slanting surface in which it lies would hide half of it.
vec4 lifted(vec4 clip, float pixels) {
    vec2 change = 2.0 * pixels * lens[3].y / window.y * (camera * vec4(lens[2].xyz, 0.0)).zw;
    float z = (clip.z / clip.w - change.x) / max(1.0 - change.y, 1e-6);
    return vec4(clip.xy, max(z, -1.0) * clip.w, clip.w);
}

#include "clip.glsl"

#ifdef FRAGMENT
layout(location = 0) out vec4 first_output;
#define PLACED(number) layout(location = number)
#include "fragment.glsl"

// These describe the fragment. A shader may replace them before it calls emit.
float own_depth = -1.0;     // It is negative for the depth of the primitive.
vec4 surface = NOT_SURFACE; // See lit.

void set_depth(float depth) { own_depth = depth; }

// Writes a premultiplied linear colour. With OWN_DEPTH, the shader has called set_depth.
void emit(vec4 color) {
#ifdef OWN_DEPTH
    gl_FragDepth = own_depth;
#endif
    float z = z_of_depth(own_depth < 0.0 ? gl_FragCoord.z : own_depth);
#if defined(CLIP) && !defined(CLIPS_ITSELF)
    if (is_clipped(point_on(ray_through(gl_FragCoord.xy), z))) discard;
#endif
    first_output = store_fragment(color, ivec2(gl_FragCoord.xy), z, surface);
}

// Writes a colour with straight alpha, for a layer that defines one of ADD, ALPHA and OPAQUE.
void blend(vec3 color, float alpha) {
#if defined(ADD)
    emit(vec4(color * max(alpha, 0.0), 0.0));
#elif defined(ALPHA)
    emit(vec4(color, 1.0) * clamp(alpha, 0.0, 1.0));
#else
    emit(vec4(color, 1.0));
#endif
}
#endif
