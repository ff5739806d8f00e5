// Draws lines of equal value. A pixel's distance from a line is its value's distance from the level,
// divided by the gradient.

#include "sheet.glsl"

#ifdef FRAGMENT
uniform float width, opacity;
uniform int count;

#ifdef LISTED
uniform mat4 levels; // They are samples, as the values are.

float nearest_level(float value) {
    float best = levels[0][0];
    for (int i = 1; i < count; i++) {
        float level = levels[i / 4][i % 4];
        if (abs(level - value) < abs(best - value)) best = level;
    }
    return best;
}
#else
// The levels cut the range into equal parts, on its own scale.
float nearest_level(float value) {
    Units u = SOURCE_UNITS;
    float parts = float(count + 1);
    if (u.logarithmic) {
        float share = 0.5 + log2(clamp(value / u.pivot, 1.2e-38, 3e38)) * u.slope;
        return u.pivot * exp2((clamp(round(share * parts), 1.0, float(count)) / parts - 0.5) / u.slope);
    }
    return u.pivot + clamp(round(share_of(value, u) * parts), 1.0, float(count)) / (parts * u.slope);
}
#endif

void main() {
#ifdef PROJECTED
    float value = PROJECTED_AT(source).x;
    vec2 slope = PROJECTED_AT(source).yz;
#else
    vec2 dx = dFdx(at), dy = dFdy(at);
    float value = value_between(at);
    vec2 slope = vec2(value_between(at + dx / 2.0) - value_between(at - dx / 2.0), value_between(at + dy / 2.0) - value_between(at - dy / 2.0));
#endif
    float apart = abs(value - nearest_level(value)) / length_of(vec3(slope, 0.0));
    float covered = clamp(width / 2.0 + 0.5 - apart, 0.0, min(width, 1.0));
    if (!finite(apart) || covered <= 0.0 || is_cut_away()) discard;
#ifdef PROJECTED
    emit(PROJECTED_AT(projected_colors) * clamp(opacity * covered, 0.0, 1.0));
#else
    vec4 color = shade(color_between(at));
    emit(vec4(color.rgb, 1.0) * clamp(color.a * opacity * covered, 0.0, 1.0));
#endif
}
#endif
