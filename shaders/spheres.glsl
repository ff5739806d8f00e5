// Draws translucent spheres, each as a tube of no length. kernels/engine/spheres.cl draws opaque ones.

#define SPHERES
#include "layer.glsl"
#include "tube.glsl"

#ifdef VERTEX
#include "color.glsl"
#include "radius.glsl"

uniform POSITIONS positions;

void main() {
    int index = gl_VertexID / 6;
    vec4 ball = ball_at(place_of(vec3(texelFetch(positions, index).xyz)), radius_of(index)), color = color_of(index);
    tube(NO_BALL, ball, ball, NO_BALL, color, color);
}
#endif
