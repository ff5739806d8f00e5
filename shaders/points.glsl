// Draws points with OpenGL's rasteriser. kernels/engine/splat.cl covers the same pixels by the same rules.
// With SQUARES each is two triangles, since a driver's own points have a largest size.

#define CLIPS_ITSELF // A point is kept or dropped whole.
#include "layer.glsl"

uniform float size, opacity, pixel_scale;

#ifdef VERTEX
#include "color.glsl"

#ifdef SQUARES
uniform POSITIONS positions;
#else
layout(location = 0) in vec3 position;
#endif
flat out vec4 color;
flat out vec3 sprite; // It holds the point's middle and its diameter, in pixels.
#ifdef SIZES
uniform SIZES sizes;
uniform SIZES_WORDS sizes_units;
#endif

const float FAR = 1e8; // See kernels/engine/splat.cl.

void main() {
#ifdef SQUARES
    int index = gl_VertexID / 6;
    vec3 position = vec3(texelFetch(positions, index).xyz);
#else
    int index = gl_VertexID;
#endif
    vec3 place = place_of(position);
    vec4 clip = camera * vec4(place, 1.0);
#ifdef SIZES
    float diameter = share_of(SIZES_SAMPLE(index, 0), SIZES_UNITS);
#else
    float diameter = size;
#endif
    sprite = vec3(to_pixels(clip), min(diameter, 4.0 * FAR));
    color = color_of(index);
    float reach = ceil(sprite.z / 2.0);
#ifndef SOFT
    if (sprite.z <= 1.0) reach = 0.0;
#endif
    // The sprite is a square of whole pixels, which every driver rasterises alike. Its middle stays
    // in the picture, or some drivers would drop it whole.
    vec2 middle = clamp(floor(sprite.xy), vec2(0.0), window - 1.0);
    bool seen = finite(place) && !is_clipped(place) && finite(diameter) && diameter > 0.0 && ahead(clip) > 0.0 && all(lessThan(abs(sprite.xy), vec2(FAR))) &&
                all(lessThanEqual(abs(middle - floor(sprite.xy)), vec2(reach)));
    vec2 pixel = middle + 0.5;
#ifdef SQUARES
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
    pixel = clamp(pixel + (vec2(corner & 1, corner >> 1) * 2.0 - 1.0) * (reach + 0.5), vec2(0.0), window);
#else
    gl_PointSize = 2.0 * reach + 1.0;
#endif
    gl_Position = seen ? vec4(pixel / window * 2.0 - 1.0, clamp(clip.z / clip.w, -1.0, 1.0), 1.0) : NOWHERE;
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
