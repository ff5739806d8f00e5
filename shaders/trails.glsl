// Draws the ring buffer of past positions that trails.cl fills, as lines that fade with age or, with TUBES,
// as tubes that taper.

#include "layer.glsl"
#ifdef TUBES
#include "tube.glsl"
#else
#include "stroke.glsl"
#endif

#ifdef VERTEX
#include "color.glsl"

uniform samplerBuffer ring;
uniform int places, newest;
uniform float longest;

vec3 place(int particle, int age) { return place_of(texelFetch(ring, particle * places + (newest - age + places) % places).xyz); }

// Returns the share of its life that a position has left.
float life(int age) { return 1.0 - float(age) / float(places - 1); }

#ifdef TUBES
uniform float radius;

vec4 ball_of(int particle, int age) {
    precise float tapered = radius * life(age);
    return ball_at(place(particle, age), tapered);
}

// Returns the ball of an age, if the trail goes on to it from the age beside it.
vec4 ball_beyond(int particle, int age, int beside) {
    if (age < 0 || age >= places || distance(place(particle, age), place(particle, beside)) > longest) return NO_BALL;
    return ball_of(particle, age);
}

void draw(int particle, int age, vec4 c) {
    tube(ball_beyond(particle, age - 1, age), ball_of(particle, age), ball_of(particle, age + 1), ball_beyond(particle, age + 2, age + 1), c, c);
}
#else
vec4 faded(vec4 c, int age) { return vec4(c.rgb, c.a * life(age) * life(age)); }

void draw(int particle, int age, vec4 c) { stroke(place(particle, age), place(particle, age + 1), faded(c, age), faded(c, age + 1)); }
#endif

void main() {
    int segment = gl_VertexID / 6, particle = segment / (places - 1), age = segment % (places - 1);
    draw(particle, age, color_of(particle));
    if (distance(place(particle, age), place(particle, age + 1)) > longest) gl_Position = NOWHERE;
}
#endif
