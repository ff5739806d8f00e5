// Takes one step down or up the bloom's pyramid. It averages four filtered taps, `reach` texels from the middle.

#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D source;
uniform float reach;
out vec4 color;

vec3 taps(vec2 at, vec2 d) {
    return (textureLod(source, at + d, 0.0).rgb + textureLod(source, at - d, 0.0).rgb +
            textureLod(source, at + vec2(d.x, -d.y), 0.0).rgb + textureLod(source, at - vec2(d.x, -d.y), 0.0).rgb) / 4.0;
}

#ifdef GATHER
uniform vec4 tile; // The source is a part of the picture. This is its corner and its size, as shares of the whole.
uniform int shrink; // A square of so many texels counts as one.

vec3 blurred(vec2 texel) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < shrink * shrink; i++) {
        vec2 within = vec2(i % shrink, i / shrink) - float(shrink - 1) / 2.0;
        sum += taps((uv - tile.xy) / tile.zw + within * texel, reach * float(shrink) * texel);
    }
    return sum / float(shrink * shrink);
}
#else
vec3 blurred(vec2 texel) { return taps(uv, reach * texel); }
#endif

void main() { color = vec4(min(blurred(1.0 / vec2(textureSize(source, 0))), 60000.0), 1.0); }
#endif
