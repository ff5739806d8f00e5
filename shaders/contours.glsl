// Draws lines of equal value. A pixel's distance from a line is its value's distance from the level,
// divided by the gradient.

#include "sheet.glsl"

#ifdef FRAGMENT
uniform float width, opacity;
uniform int count;

#ifdef LISTED
uniform mat4 levels;

float nearest_level(float value) {
    float best = levels[0][0];
    for (int i = 1; i < count; i++) {
        float level = levels[i / 4][i % 4];
        if (abs(level - value) < abs(best - value)) best = level;
    }
    return best;
}
#else
uniform samplerBuffer extremes;

// The levels cut the range into equal parts.
float nearest_level(float value) {
    vec2 r = texelFetch(extremes, 0).zw;
    float apart = (r.y - r.x) / float(count + 1);
    return r.x + apart * clamp(round((value - r.x) / apart), 1.0, float(count));
}
#endif

void main() {
    vec2 dx = dFdx(at), dy = dFdy(at);
    float value = value_between(at);
    vec2 slope = vec2(value_between(at + dx / 2.0) - value_between(at - dx / 2.0), value_between(at + dy / 2.0) - value_between(at - dy / 2.0));
    float apart = abs(value - nearest_level(value)) / length(slope);
    float covered = clamp(width / 2.0 + 0.5 - apart, 0.0, min(width, 1.0));
    if (!finite(apart) || covered <= 0.0) discard;
    vec4 color = shade(color_between(at));
    emit(vec4(color.rgb, 1.0) * clamp(color.a * opacity * covered, 0.0, 1.0));
}
#endif
