// Lays a picture that kernels drew over the view.

#define CLIPS_ITSELF
#ifdef DEPTH
#define OWN_DEPTH
#endif
#include "layer.glsl"
#include "screen.glsl"

#ifdef FRAGMENT
#include "light.glsl"

uniform sampler2D colors, depths, surfaces, weighted;

#ifdef STRETCH
uniform vec2 drawn; // The kernels filled so many pixels, from the corner.

// Unlike mix, this is exact where the ends are equal, so that what is opaque stays so.
vec4 between(vec4 a, vec4 b, float part) { return a + (b - a) * part; }

vec2 stretched() { return clamp(gl_FragCoord.xy * (drawn / vec2(textureSize(colors, 0))) - 0.5, vec2(0.0), drawn - 1.0); }

mat4 corners_in(sampler2D image) {
    ivec4 p = ivec4(stretched(), ceil(stretched()));
    return mat4(texelFetch(image, p.xy, 0), texelFetch(image, p.zy, 0), texelFetch(image, p.xw, 0), texelFetch(image, p.zw, 0));
}

vec4 interpolated(mat4 c) {
    vec2 part = fract(stretched());
    return between(between(c[0], c[1], part.x), between(c[2], c[3], part.x), part.y);
}

vec4 own_color() { return interpolated(corners_in(colors)); }

float nearest_depth() {
    mat4 c = corners_in(depths);
    return min(min(c[0].r, c[1].r), min(c[2].r, c[3].r));
}

// Surfaces are interpolated, except across an edge, where the nearest stands for all.
vec4 own_surface() {
    mat4 c = corners_in(surfaces);
    vec4 nearest = vec4(1e30);
    for (int i = 0; i < 4; i++)
        if (c[i].x > 0.0 && c[i].x < nearest.x) nearest = c[i];
    for (int i = 0; i < 4; i++)
        if (c[i].x <= 0.0 || c[i].x > 1.03 * nearest.x) c[i] = nearest;
    return interpolated(c);
}
#else
vec4 own_color() { return texelFetch(colors, ivec2(gl_FragCoord.xy), 0); }
float nearest_depth() { return texelFetch(depths, ivec2(gl_FragCoord.xy), 0).r; }
vec4 own_surface() { return texelFetch(surfaces, ivec2(gl_FragCoord.xy), 0); }
#endif

#if defined(DARKENING) && !defined(STRETCH)
// Where one part of the layer lies before another, a pixel's colour is a mixture of both, and so must its shade be.
float unshaded_mixture(float coverage) {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    float own = unshaded(surface), sum = 0.0;
    if (coverage < 1.0 || texelFetch(shade_image, pixel, 0).z == 0.0) return own;
    for (int i = 0; i < 4; i++) {
        ivec2 beside = clamp(pixel + ivec2[](ivec2(-1, 0), ivec2(1, 0), ivec2(0, -1), ivec2(0, 1))[i], ivec2(0), textureSize(surfaces, 0) - 1);
        vec4 other = texelFetch(surfaces, beside, 0);
        bool is_seen = other.x > 0.0 && other.x == texelFetch(survey_image, beside, 0).x;
        sum += is_seen ? left_by(texelFetch(shade_image, beside, 0).xy, other) : own;
    }
    return 0.4 * own + 0.15 * sum;
}
#else
float unshaded_mixture(float coverage) { return unshaded(surface); }
#endif

void main() {
    vec4 color = own_color();
#if defined(INSIDE)
    if (color.a < 1.0) discard;
#elif defined(EDGES)
    if (color.a == 1.0) discard;
#endif
    if (color == vec4(0.0)) discard;
#ifdef DEPTH
    set_depth(nearest_depth());
#endif
#ifdef SURFACES
    surface = own_surface();
    color.rgb *= unshaded_mixture(color.a);
#endif
#ifdef WEIGHING // The kernels have weighted their own fragments.
    vec4 visible = texelFetch(weighted, ivec2(gl_FragCoord.xy), 0);
    first_output = store_color(WEIGHT_UNIT * (visible.a < 0.0 ? color : visible + LEAST_SHARE * color), color.a);
#else
    emit(color);
#endif
}
#endif
