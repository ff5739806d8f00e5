// Draws lit triangles. Each vertex reads all three corners, so that one bad index or position drops
// the whole triangle. With COUNTING or COLORING it draws the images from which cap.glsl closes a cut.

#define CLIPS_ITSELF
#include "layer.glsl"
#include "color.glsl"

#ifdef VERTEX
uniform POSITIONS positions;
uniform int count;
#ifdef INDICES
uniform INDICES indices;
#endif
#ifdef SMOOTH
uniform isamplerBuffer normals;
#endif
#ifdef INSTANCES
#include "instance.glsl"
#endif

centroid out vec3 point, normal;
centroid out vec4 element;
#ifdef COUNTING
uniform float looking; // It is -1 to draw what lies behind the eye, on the same lines of sight.
flat out vec2 mark;
#endif
#ifdef CLIP
uniform int cuts; // It has a bit for each plane that applies; see render/cut.go.
out float gl_ClipDistance[7];
#endif

void main() {
    int triangle = gl_VertexID / 3, own = gl_VertexID % 3;
    ivec3 at = 3 * triangle + ivec3(0, 1, 2);
    vec3 p[3];
    gl_Position = NOWHERE;
    for (int k = 0; k < 3; k++) {
#ifdef INDICES
        at[k] = int(texelFetch(indices, STRIDE * triangle + k).r);
#endif
        if (at[k] < 0 || at[k] >= count) return;
        p[k] = place_of(vec3(texelFetch(positions, at[k]).xyz));
        if (!finite(p[k])) return;
    }
    normal = cross(normalize(p[1] - p[0]), normalize(p[2] - p[0]));
#ifdef SMOOTH
    // The normals of a sheet that is listed from both sides cancel. The sum counts 2^20 for each radian.
    vec3 sum = vec3(texelFetch(normals, at[own]).xyz);
    if (length(sum) > 0.02 * exp2(20.0)) normal = normalize(sum);
#endif
    vec3 place = p[own];
#ifdef INSTANCES
    if (!to_instance(place, normal)) return;
#endif
#ifdef INSTANCE_COLORS
    element = color_sample(gl_InstanceID, ivec2(0));
#else
    element = color_sample(at[own], ivec2(0));
#endif
    point = to_view(place);
    gl_Position = camera * vec4(place, 1.0);
#ifdef COUNTING
    // Each instance has its own 16 bits, so that the crossings of two never cancel.
    uint bits = max(uint(gl_InstanceID + 1) * 2654435761u >> 16, 1u);
    mark = vec2(bits & 255u, bits >> 8) / 255.0;
    gl_Position = looking * vec4(gl_Position.xy, 0.0, gl_Position.w);
#endif
#ifdef CLIP
    // OpenGL's own planes cut between a pixel's samples.
    vec3 above = place - clip_region[0].xyz, below = clip_region[1].xyz - place;
    float room[7] = float[](above.x, above.y, above.z, below.x, below.y, below.z, clip_region[2].w - dot(place, clip_region[2].xyz));
    for (int k = 0; k < 7; k++) gl_ClipDistance[k] = (cuts >> k & 1) == 0 ? 1.0 : room[k];
#endif
}
#elif defined(COUNTING)
uniform vec2 tallies; // Each is 1 if the fragment counts in that pair of channels.
flat in vec2 mark;

void main() { first_output = vec4(mark * tallies.x, mark * tallies.y); }
#elif defined(COLORING)
centroid in vec4 element;

void main() { first_output = shade(element); }
#else
#include "light.glsl"

uniform float opacity;
centroid in vec3 point, normal;
centroid in vec4 element;

#if defined(SMOOTH) && (defined(SURVEYING) || defined(DARKENING))
// At an outline, a smoothed normal may turn away from the eye while its triangle does not. Flipped, it would
// point into the body, where there is neither light nor sky. So it is tilted back instead.
vec3 seen_normal() {
    vec3 sight = mat3(lens) * (orthographic() ? vec3(0.0, 0.0, 1.0) : normalize(point)), face = mat3(lens) * cross(dFdx(point), dFdy(point));
    vec3 outwards = normalize(normal) * (dot(normal, face) * dot(face, sight) > 0.0 ? -1.0 : 1.0);
    return outwards - sight * max(dot(outwards, sight) + 0.02, 0.0);
}
#else
vec3 seen_normal() { return normal; }
#endif

void main() {
    vec4 color = shade(element);
    blend(lit(color.rgb, point, seen_normal()), color.a * opacity);
}
#endif
