// Turns the depth of the opaque layers into their distance along each pixel's ray, for a post layer.

#include "screen.glsl"

#ifdef FRAGMENT
#ifdef MULTISAMPLED
uniform sampler2DMS depths;
uniform int samples;
#else
uniform sampler2D depths;
const int samples = 1; // The fetch of sample 0 is then that of level 0.
#endif
uniform vec2 corner;    // This is where the frame lies in the image that is drawn to.
uniform bool orthographic;
uniform vec2 planes;    // The near and the far plane lie so many units ahead of the eye.
uniform float unit;     // This is the distance to the camera's target, in the scene's units.
uniform vec4 slope;     // This scale and offset take the frame, -1 to 1, to a ray's x / z and y / z.
out float range;

void main() {
    float depth = 1.0;
    for (int i = 0; i < samples; i++) depth = min(depth, texelFetch(depths, ivec2(gl_FragCoord.xy - corner), i).r);
    if (depth >= 1.0) {
        range = uintBitsToFloat(0x7F800000u);
    } else if (orthographic) {
        range = unit * mix(planes.x, planes.y, depth);
    } else {
        // Most depths are just below 1, so the subtraction is exact, and is all that they have to tell.
        float ahead = 1.0 / mix(1.0 / planes.y, 1.0 / planes.x, 1.0 - depth);
        range = unit * (ahead * length(vec3((2.0 * uv - 1.0) * slope.xy + slope.zw, 1.0)));
    }
}
#endif
