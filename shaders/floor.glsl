// Draws the floor. It has its own colour round the camera's target, and fades into the background further out.
// Its shadows darken both.

#define OWN_DEPTH
#include "layer.glsl"
#include "screen.glsl"

#ifdef FRAGMENT
#include "light.glsl"

uniform vec3 middle, up;
uniform float pool; // This is the radius within which it has its own colour.
uniform float pixel_scale;
uniform vec4 color; // It is linear, and undoes the exposure, since the floor must go with the background.
uniform bool transparent;

void main() {
    Ray ray = ray_through(gl_FragCoord.xy);
    float z = dot(middle - ray.origin, up) / dot(ray.direction, up);
    vec3 apart = point_on(ray, z) - middle, normal = up * mat3(lens);
    // It is set back behind whatever lies on it, even an image. A polygon offset would do the same, but NVIDIA's
    // is huge for a polygon that reaches behind the eye.
    vec4 seen = camera * vec4(point_on(ray, 1.001 * z + 4.0 * pixel_scale * max(abs(dFdx(z)), abs(dFdy(z)))), 1.0);
    if (!(z > 0.0 && length(apart) < 16.0 * pool)) discard;
    set_depth(clamp(0.5 + 0.5 * seen.z / seen.w, 0.0, 1.0));
    set_surface(z, normal, 9.0 / 13.0); // A full shadow then leaves a fifth of the light.
    // Ordered dithering hides the steps of so gentle a gradient.
    ivec2 p = ivec2(gl_FragCoord.xy) & 1;
    float grain = 1.0 + 0.03 * (float((p.x ^ p.y) * 2 + p.y) / 3.0 - 0.5);
    float own = color.a * exp(-2.5 * dot(apart, apart) / (pool * pool)), left = unshaded(surface);
    // Viewers lay a transparent picture on its page in sRGB, so there the shadow's alpha must be in those terms.
    float behind = left;
    if (transparent && left < 1.0) behind = max(1.055 * pow(left, 1.0 / 2.4) - 0.055, 0.0);
    emit(vec4(color.rgb * own * left * grain, 1.0 - (1.0 - own) * behind));
}
#endif
