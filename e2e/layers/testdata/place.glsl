// Three ways to learn how far across the picture a pixel is. The last holds for a camera that shows x in pixels.

uniform vec2 window;
uniform mat4 camera;
in vec2 uv;
out vec4 color;

void main() { color = vec4(uv.x, gl_FragCoord.x / window.x, (inverse(camera) * vec4(uv * 2.0 - 1.0, 0.0, 1.0)).x / window.x, 1.0); }
