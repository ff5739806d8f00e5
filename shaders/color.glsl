// Implements a layer's `color` key. A sample is read from the buffer, may be averaged with others, and is then
// shaded to straight linear colour. kernels/engine/color.h does the same for kernels.

#ifndef BY
uniform vec4 constant_color;
vec4 color_sample(int index, ivec2 cell) { return vec4(0.0); }
vec4 shade(vec4 unused) { return to_linear(constant_color); }
#else
uniform BY by;

#ifndef MAP
vec4 color_element(int index, ivec2 cell) {
#ifdef PACKED
    return vec4(uvec4(BY_FETCH(index, cell).r) >> uvec4(0u, 8u, 16u, 24u) & 255u);
#else
    return vec4(BY_FETCH(index, cell));
#endif
}

uniform float by_unit;

vec4 color_sample(int index, ivec2 cell) {
    vec4 c = color_element(index, cell) / by_unit;
#ifdef NO_ALPHA
    c.a = 1.0;
#endif
    return finite(c.rgb) && finite(c.a) ? vec4(to_linear(max(c.rgb, 0.0)), clamp(c.a, 0.0, 1.0)) : vec4(0.0);
}

vec4 shade(vec4 color) { return color; }
#else
uniform sampler2D color_map;
uniform vec4 nan_color;
uniform BY_WORDS by_units;

// Infinity becomes a number that can be interpolated. The samples of a logarithmic scale span most of a float's range.
vec4 color_sample(int index, ivec2 cell) {
    float value = BY_SAMPLE(index, cell), largest = BY_UNITS.logarithmic ? 1e38 : 1e30;
    return vec4(is_nan(value) ? value : clamp(value, -largest, largest));
}

vec4 shade(vec4 value) {
    Units u = BY_UNITS;
    if (is_nan(value.x)) return to_linear(nan_color);
    float share = share_of(value.x, u);
#ifdef LOG
    if (value.x <= -u.offset) return to_linear(nan_color); // It has no logarithm.
    if (u.logarithmic) share = 0.5 + log2(clamp(value.x / u.pivot, 1.2e-38, 3e38)) * u.slope;
#endif
    float at = clamp(share, 0.0, 1.0) * 255.0;
    int i = clamp(int(at), 0, 254);
    return mix(texelFetch(color_map, ivec2(i, 0), 0), texelFetch(color_map, ivec2(i + 1, 0), 0), at - float(i));
}
#endif
#endif

vec4 color_of(int index) { return shade(color_sample(index, ivec2(0))); }
