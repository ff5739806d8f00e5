// Draws the flat face of a cut through a closed mesh, from the images of render/mesh_caps.go.

#include "layer.glsl"

#ifdef VERTEX
void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1) * 4.0 - 1.0, 0.0, 1.0); }
#else
#include "light.glsl"

#ifdef MULTISAMPLED
#define IMAGE sampler2DMS
#define OWN_TEXEL(image) texelFetch(image, ivec2(gl_FragCoord.xy), gl_SampleID)
#define OWN_PLACE (floor(gl_FragCoord.xy) + gl_SamplePosition)
#else
#define IMAGE sampler2D
#define OWN_TEXEL(image) texelFetch(image, ivec2(gl_FragCoord.xy), 0)
#define OWN_PLACE gl_FragCoord.xy
#endif

uniform IMAGE crossings;
uniform bool entered; // The cap is where the ray enters what is kept, and otherwise where it leaves that.
uniform float opacity;

#ifdef VARIED
uniform IMAGE colors;
vec4 own_color() { return OWN_TEXEL(colors); }
#else
uniform vec4 constant_color;
vec4 own_color() { return to_linear(constant_color); }
#endif

void main() {
    vec4 tallies = OWN_TEXEL(crossings);
    if (tallies.xy != vec2(0.0) || tallies.zw == vec2(0.0)) discard;
    Ray ray = ray_through(OWN_PLACE);
    vec2 kept = kept_span(ray);
    float z = entered ? kept.x : kept.y;
    if (kept.x >= kept.y || z <= 0.0) discard;
    vec3 point = point_on(ray, z), normal = cut_normal(point);
#ifndef OPAQUE
    // The passes that order fragments know a pixel by the depth in its middle.
    ray = ray_through(floor(gl_FragCoord.xy) + 0.5);
    kept = kept_span(ray);
    point = point_on(ray, entered ? kept.x : kept.y);
#endif
    vec4 clip = camera * vec4(point, 1.0), color = own_color();
#if defined(OPAQUE) && defined(MULTISAMPLED)
    clip = lifted(clip, 1.0); // The walls of a body that overlaps another reach up to the cap, and would show in some samples.
#endif
    set_depth(clamp(0.5 + 0.5 * clip.z / clip.w, 0.0, 1.0));
    blend(lit(color.rgb, to_view(point), normal), color.a * opacity);
}
#endif
