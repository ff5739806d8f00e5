// Takes one step down or up the bloom's pyramid. It averages four filtered taps, `reach` texels from the middle.

#include "screen.glsl"

#ifdef FRAGMENT
uniform sampler2D source;
uniform float reach;
out vec4 color;

void main() {
    vec2 d = reach / vec2(textureSize(source, 0));
    vec3 sum = textureLod(source, uv + d, 0.0).rgb + textureLod(source, uv - d, 0.0).rgb +
               textureLod(source, uv + vec2(d.x, -d.y), 0.0).rgb + textureLod(source, uv - vec2(d.x, -d.y), 0.0).rgb;
    color = vec4(min(sum / 4.0, 60000.0), 1.0);
}
#endif
