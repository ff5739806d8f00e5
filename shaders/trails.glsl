// Draws the ring buffer of past positions that trails.cl fills, as lines that fade with age.

#include "layer.glsl"
#include "stroke.glsl"

#ifdef VERTEX
#include "color.glsl"

uniform samplerBuffer ring;
uniform int places, newest;
uniform float longest;

vec3 place(int particle, int age) { return place_of(texelFetch(ring, particle * places + (newest - age + places) % places).xyz); }

vec4 faded(vec4 c, int age) {
    float left = 1.0 - float(age) / float(places - 1);
    return vec4(c.rgb, c.a * left * left);
}

void main() {
    int segment = gl_VertexID / 6, particle = segment / (places - 1), age = segment % (places - 1);
    vec3 from = place(particle, age), to = place(particle, age + 1);
    vec4 c = color_of(particle);
    stroke(from, to, faded(c, age), faded(c, age + 1));
    if (distance(from, to) > longest) gl_Position = NOWHERE;
}
#endif
