uniform mat4 camera;
in vec4 p;
in int channel;
flat out vec3 tint;

void main() {
    tint = vec3(equal(ivec3(channel), ivec3(0, 1, 2)));
    gl_Position = camera * vec4(p.xyz, 1.0);
}
