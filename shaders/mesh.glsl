// Draws lit triangles. Each vertex reads all three corners, so that one bad index or position drops
// the whole triangle.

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
}
#else
#include "light.glsl"

uniform float opacity;
centroid in vec3 point, normal;
centroid in vec4 element;

void main() {
    vec4 color = shade(element);
    blend(lit(color.rgb, point, normal), color.a * opacity);
}
#endif
