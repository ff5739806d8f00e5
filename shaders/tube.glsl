// Draws one segment of a lit tube, from six vertices. They make a rectangle round it, in which each pixel casts a
// ray at the round cone of cone.glsl. Such cones join without gaps at any angle, and have no frame that could twist.
// The ends have colours or, with SHADED, elements of color.glsl, which are shaded once they are interpolated.

#ifdef VERTEX
#define VARYING flat out
#else
#define VARYING flat in
#endif

// These are the ball before the segment, its own two, and the one after it. A radius below 0 says that there is none.
VARYING vec4 balls[4];
// Each end has a direction and a slope, which two segments share where the tube bends gently. Elsewhere they are 0.
VARYING vec4 joints[2];
VARYING vec4 first, last;

// Returns the direction from one ball to another, and the sine of the angle at which the tube narrows.
vec4 course(vec4 from, vec4 to) { return vec4(to.xyz - from.xyz, from.w - to.w) / max(distance(from.xyz, to.xyz), 1e-30); }

#ifdef VERTEX
const vec4 NO_BALL = vec4(0.0, 0.0, 0.0, -1.0);

// Returns a ball for a place in the view's units. The arithmetic is precise, since neighbours must agree on it.
vec4 ball_at(vec3 place, float radius) {
    precise vec4 centre = place.x * transpose(lens)[0] + place.y * transpose(lens)[1] + place.z * transpose(lens)[2] + transpose(lens)[3];
    return finite(place) && finite(radius) && radius >= 0.0 ? vec4(centre.xyz, radius) : NO_BALL;
}

vec4 joint(vec4 before, vec4 at, vec4 after) {
    const float gentle = 0.8; // This is the cosine of the sharpest bend that is shaded as a curve.
    vec4 arriving = course(before, at), leaving = course(at, after);
    if (min(before.w, after.w) < 0.0 || dot(arriving.xyz, leaving.xyz) < gentle || max(abs(arriving.w), abs(leaving.w)) > 0.9) return vec4(0.0);
    return vec4(normalize(arriving.xyz + leaving.xyz), (arriving.w + leaving.w) / 2.0);
}

// Returns from where to where a ball is seen along a direction of the picture, in the terms of the lens.
vec2 span_of(vec4 ball, vec2 direction) {
    float middle = dot(ball.xy, direction);
    if (orthographic()) return middle + vec2(-ball.w, ball.w);
    float squared = ball.z * ball.z - ball.w * ball.w;
    return (middle * ball.z + vec2(-ball.w, ball.w) * sqrt(middle * middle + squared)) / squared;
}

// Reports whether two balls are both behind the eye, or both beyond one edge of a perspective picture.
bool out_of_sight(vec4 a, vec4 b) {
    if (max(a.z + a.w, b.z + b.w) <= 0.0) return true;
    vec4 edges = lens[3].xyxy * (1.0 + 2.0 / window.xyxy) + vec4(lens[3].zw, -lens[3].zw), slant = sqrt(1.0 + edges * edges);
    vec4 beyond = min(vec4(a.xy, -a.xy) - edges * a.z - a.w * slant, vec4(b.xy, -b.xy) - edges * b.z - b.w * slant);
    return !orthographic() && any(greaterThan(beyond, vec4(0.0)));
}

// Returns a corner of a rectangle round two balls, in the terms of the lens. The corner's x and y are 0 or 1.
vec2 corner_round(vec4 a, vec4 b, ivec2 corner) {
    if (!orthographic() && min(a.z - 1.001 * a.w, b.z - 1.001 * b.w) <= 1e-6) { // It reaches past the eye, and may cover anything.
        return lens[3].zw + (2.0 * vec2(corner) - 1.0) * lens[3].xy;
    }
    vec2 along = orthographic() ? b.xy - a.xy : b.xy / b.z - a.xy / a.z;
    along = dot(along, along) > 1e-20 ? normalize(along) : vec2(1.0, 0.0);
    vec2 pixel = 2.0 * lens[3].xy / window, place = vec2(0.0);
    for (int axis = 0; axis < 2; axis++) {
        vec2 direction = axis == 0 ? along : vec2(-along.y, along.x);
        vec2 of_a = span_of(a, direction), of_b = span_of(b, direction);
        float end = corner[axis] == 0 ? min(of_a.x, of_b.x) - pixel.y : max(of_a.y, of_b.y) + pixel.y;
        float middle = dot(lens[3].zw, direction), picture = dot(lens[3].xy, abs(direction));
        place += clamp(end, middle - picture, middle + picture) * direction;
    }
    return place;
}

void tube(vec4 before, vec4 from, vec4 to, vec4 after, vec4 from_color, vec4 to_color) {
    gl_Position = NOWHERE;
    if (min(from.w, to.w) < 0.0 || max(from.w, to.w) == 0.0 || out_of_sight(from, to)) return;
    balls = vec4[](before, from, to, after);
    joints = vec4[](joint(before, from, to), joint(from, to, after));
    first = from_color;
    last = to_color;
    int corner = int[](0, 1, 2, 2, 1, 3)[gl_VertexID % 6];
    gl_Position = vec4((corner_round(from, to, ivec2(corner >> 1, corner & 1)) - lens[3].zw) / lens[3].xy, 0.0, 1.0);
}
#else
#include "tube_surface.glsl"
#endif
