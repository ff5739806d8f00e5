// Draws points with OpenGL's rasteriser. kernels/engine/splat.cl covers the same pixels by the same rules.

#include "layer.glsl"

uniform float size, opacity, pixel_scale;

#ifdef VERTEX
#include "color.glsl"

layout(location = 0) in vec3 position;
flat out vec4 color;
flat out vec3 sprite; // It holds the point's middle and its diameter, in pixels.
#ifdef SIZES
uniform SIZES sizes;
#endif

void main() {
    vec4 clip = camera * vec4(position, 1.0);
    float diameter = size;
#ifdef SIZES
    diameter *= pick(vec4(SIZES_FETCH(gl_VertexID, 0)), SIZES_COMPONENT);
#endif
    sprite = vec3(to_pixels(clip), min(diameter, 250.0));
    color = color_of(gl_VertexID);
    float reach = ceil(sprite.z / 2.0);
#ifndef SOFT
    if (sprite.z <= 1.0) reach = 0.0;
#endif
    // The sprite is a square of whole pixels, which every driver rasterises alike. Its middle stays
    // in the picture, or some drivers would drop it whole.
    vec2 middle = clamp(floor(sprite.xy), vec2(0.0), window - 1.0);
    bool seen = finite(position) && !is_nan(diameter) && diameter > 0.0 && abs(clip.z) < clip.w &&
                all(lessThanEqual(abs(middle - floor(sprite.xy)), vec2(reach)));
    gl_Position = seen ? vec4((middle + 0.5) / window * 2.0 - 1.0, clip.z / clip.w, 1.0) : NOWHERE;
    gl_PointSize = 2.0 * reach + 1.0;
}
#else
flat in vec4 color;
flat in vec3 sprite;

float coverage(float d, float diameter) {
    float radius = diameter / 2.0;
#if defined(OPAQUE)
    return d <= radius || floor(gl_FragCoord.xy) == floor(sprite.xy) ? 1.0 : 0.0;
#elif defined(SOFT)
    float reach = max(radius, 1.2), falloff = max(0.0, 1.0 - d * d / (reach * reach)) * radius / reach;
    return falloff * falloff;
#else
    float gain = diameter <= pixel_scale ? 4.0 / 3.14159265 : 1.0;
    return diameter <= 1.0 ? diameter * diameter : gain * clamp(radius + 0.5 - d, 0.0, 1.0);
#endif
}

void main() {
    float covered = coverage(distance(gl_FragCoord.xy, sprite.xy), sprite.z);
    if (covered <= 0.0) discard;
    blend(color.rgb, color.a * opacity * covered);
}
#endif
