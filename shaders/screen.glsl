// This is the vertex stage of a triangle that covers the picture, at the near plane.

#ifdef VERTEX
out vec2 uv;

void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, -1.0, 1.0);
}
#else
in vec2 uv;
#endif
