uniform isamplerBuffer reds;
uniform sampler2D greens;
uniform vec2 blues;
uniform int step;

in vec2 uv;
out vec4 color;

void main() {
    color = vec4(float(texelFetch(reds, int(uv.x * 4.0)).r) / 255.0, texture(greens, uv).r, blues.x + blues.y * float(step), 1.0);
}
