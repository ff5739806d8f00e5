uniform samplerBuffer point; out vec4 color;
void main() { color = vec4(texelFetch(point, 0).x, 0, 0.0, 1); }
