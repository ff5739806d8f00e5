// Points as GL draws them. kernels/engine/splat.cl covers the same pixels by the same rules.

#include "layer.glsl"

uniform float size, opacity;

#ifdef VERTEX
#include "color.glsl"

layout(location = 0) in vec3 position;
flat out vec4 color;
flat out vec3 sprite; // its middle and its diameter, in pixels

void main() {
    vec4 clip = camera * vec4(position, 1.0);
    sprite = vec3(to_pixels(clip), min(size, 250.0));
    color = color_of(gl_VertexID);
    bool seen = finite(position) && all(lessThan(abs(clip.xyz), vec3(clip.w))) && sprite.z > 0.0;
    // A square of whole pixels round the middle one, which every driver rasterises alike.
    gl_Position = seen ? vec4((floor(sprite.xy) + 0.5) / window * 2.0 - 1.0, clip.z / clip.w, 1.0) : NOWHERE;
    gl_PointSize = sprite.z <= 1.0 ? 1.0 : 2.0 * ceil(sprite.z / 2.0) + 1.0;
}
#else
flat in vec4 color;
flat in vec3 sprite;

float coverage(float d, float diameter) {
    float radius = diameter / 2.0;
#if defined(OPAQUE)
    return d <= radius || floor(gl_FragCoord.xy) == floor(sprite.xy) ? 1.0 : 0.0;
#else
    if (diameter <= 1.0) return diameter * diameter;
#if defined(SOFT)
    float falloff = max(0.0, 1.0 - d * d / ((radius + 0.5) * (radius + 0.5)));
    return falloff * falloff * falloff;
#else
    return clamp(radius + 0.5 - d, 0.0, 1.0);
#endif
#endif
}

void main() {
    float covered = coverage(distance(gl_FragCoord.xy, sprite.xy), sprite.z);
    if (covered <= 0.0) discard;
    blend(color.rgb, color.a * opacity * covered);
}
#endif
