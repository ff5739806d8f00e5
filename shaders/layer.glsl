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

// Brings a point nearer by the width of some pixels. A line has one depth across its width, so
// without this a slanting surface in which it lies would hide half of it.
vec4 lifted(vec4 clip, float pixels) {
    vec2 change = 2.0 * pixels * lens[3].y / window.y * (camera * vec4(lens[2].xyz, 0.0)).zw;
    float z = (clip.z / clip.w - change.x) / max(1.0 - change.y, 1e-6);
    return vec4(clip.xy, max(z, -1.0) * clip.w, clip.w);
}

#ifdef FRAGMENT
uniform bool is_field;
layout(location = 0) out vec4 out_light;
layout(location = 1) out vec4 out_field;

// Writes a premultiplied linear colour. It covers what is behind it in both of the render target's
// attachments: the light, which is tone-mapped, and the fields, which are not.
void emit(vec4 color) {
    out_light = is_field ? vec4(0.0, 0.0, 0.0, color.a) : color;
    out_field = is_field ? color : vec4(0.0, 0.0, 0.0, color.a);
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
