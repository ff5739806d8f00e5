// Shades a height field as a relief map, with a shoreline.

uniform samplerBuffer h;
uniform ivec2 cells;
uniform float sea;

in vec2 uv;
out vec4 color;

float cell(ivec2 c) {
    c = clamp(c, ivec2(0), cells - 1);
    return texelFetch(h, c.y * cells.x + c.x).r;
}

void main() {
    ivec2 c = ivec2(uv * vec2(cells));
    float height = cell(c) - sea;
    float sun = 0.85 + 6.0 * (cell(c + ivec2(1, -1)) - cell(c - ivec2(1, -1)));
    vec3 land = mix(vec3(0.45, 0.62, 0.36), vec3(0.95, 0.88, 0.76), height) * sun;
    vec3 water = mix(vec3(0.45, 0.72, 0.82), vec3(0.06, 0.2, 0.42), -height * 2.2);
    color = vec4(mix(water, land, smoothstep(-0.5, 0.5, height / fwidth(height))), 1.0);
}
