// Draws one segment of a lit tube, from six vertices. They make a rectangle round it, in which each pixel casts a
// ray at the round cone of cone.glsl. Such cones join without gaps at any angle, and have no frame that could twist.
//
// With SOLID it writes depth, and covers the samples that it hits. Otherwise it smooths its own edges, and leaves a
// pixel to the segment before or after it if the ray meets that first, so that no joint is drawn twice.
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
#include "cone.glsl"
#include "light.glsl"

uniform float opacity;

Ray pixel_ray() {
    vec2 p = (2.0 * gl_FragCoord.xy / window - 1.0) * lens[3].xy + lens[3].zw;
    return orthographic() ? Ray(vec3(p, 0.0), vec3(0.0, 0.0, 1.0)) : Ray(vec3(0.0), normalize(vec3(p, 1.0)));
}

// Returns the width of a pixel where the ray passes the ball at a share.
float pixel_at(Cone c, float share, Ray ray) {
    float z = orthographic() ? 1.0 : max((c.along + share * c.along_change) * ray.direction.z, 1e-12);
    return 2.0 * lens[3].y / window.y * z;
}

#ifdef SOLID
uniform int samples;
uniform vec2 sample_offsets[32]; // They are in pixels, from a pixel's middle.

// Returns a bit for each of the pixel's samples that the cone covers. One ray then serves them all.
int covered_samples(Cone c, Ray ray) {
    float share = closest_share(c), pixel = pixel_at(c, share, ray), gap = distance_at(c, share) - radius_at(c, share);
    if (abs(gap) > 0.75 * pixel) return gap < 0.0 ? -1 : 0;
    int mask = 0;
    for (int k = 0; k < samples; k++) {
        Cone shifted = c;
        shifted.across -= across_ray(vec3(sample_offsets[k] * pixel, 0.0), ray);
        share = closest_share(shifted);
        if (distance_at(shifted, share) <= radius_at(shifted, share)) mask |= 1 << k;
    }
    return mask;
}

// Returns by how many radii a point on a ball lies beyond the circle in which a cone of some course touches that.
float beyond(vec4 heading, vec3 outwards, float radius) { return dot(outwards, heading.xyz) / radius - heading.w; }

// Reports whether a neighbour is sure to draw the whole pixel. The depth test would see to that, but only after
// the lighting, and most of a short segment is the balls at its ends.
bool is_buried(Cone c, float share, Ray ray, vec3 outwards) {
    if (distance_at(c, share) + pixel_at(c, share, ray) > radius_at(c, share)) return false;
    // Two segments divide the ball of a gentle joint at the plane that halves it. That of a sharp one goes to the earlier.
    const float overlap = 0.01;
    if (share == 0.0) return balls[0].w >= 0.0 && (joints[0] == vec4(0.0) || beyond(joints[0], outwards, balls[1].w) < -overlap);
    if (share < 1.0 || balls[3].w < 0.0) return false;
    return max(beyond(joints[1], outwards, balls[2].w), beyond(course(balls[2], balls[3]), outwards, balls[2].w)) > overlap;
}
#else
// Returns the share of the pixel that a cone covers. One that is thinner than a pixel is drawn fainter instead.
float coverage_of(Cone c, Ray ray) {
    float share = closest_share(c), pixel = pixel_at(c, share, ray);
    float radius = radius_at(c, share) / pixel, apart = distance_at(c, share) / pixel;
#ifdef SPHERES
    // A soft edge adds π / 12 to the area of a disc.
    return clamp(sqrt(max(radius * radius - 1.0 / 12.0, 0.25)) + 0.5 - apart, 0.0, 1.0) * min(3.0 * radius * radius, 1.0);
#else
    return clamp(max(radius, 0.5) + 0.5 - apart, 0.0, 1.0) * min(2.0 * radius, 1.0);
#endif
}

// Returns the share of the pixel that the tube covers, or 0 if a neighbour draws it. The pixel goes to the segment
// that the ray enters first or else misses by the least, and of equals to the earlier. All three are judged by the
// one body of a loop, so that neighbours round alike and agree.
float owned_coverage(Ray ray) {
    vec2 ranks[3] = vec2[](vec2(1e30), vec2(1e30), vec2(1e30));
    float covered = 0.0;
    for (int k = balls[0].w < 0.0 ? 1 : 0; k < (balls[3].w < 0.0 ? 2 : 3); k++) {
        Cone c = cone_between(balls[k], balls[k + 1], ray);
        float closest = closest_share(c);
        ranks[k] = vec2(max(distance_at(c, closest) - radius_at(c, closest), 0.0), crossing(c, touching_share(c, 1.0), 1.0));
        covered = max(covered, coverage_of(c, ray));
    }
    bool beats_earlier = ranks[1].x < ranks[0].x || (ranks[1].x == ranks[0].x && ranks[1].y < ranks[0].y);
    bool beats_later = ranks[1].x < ranks[2].x || (ranks[1].x == ranks[2].x && ranks[1].y <= ranks[2].y);
    return beats_earlier && beats_later ? covered : 0.0;
}
#endif

// Bends the normal at a point as if the tube were a curve through its gentle joints, and moves the share to match.
// Both then agree with the neighbour's on the plane that halves a joint.
void smooth_joints(vec3 point, inout vec3 normal, inout float share) {
    bvec2 gentle = bvec2(joints[0] != vec4(0.0), joints[1] != vec4(0.0));
    if (!any(gentle) || (share == 0.0 && !gentle.x) || (share == 1.0 && !gentle.y)) return;
    vec4 own = course(balls[1], balls[2]), start = gentle.x ? joints[0] : own, end = gentle.y ? joints[1] : own;
    float past = dot(point - balls[1].xyz, start.xyz) - start.w * balls[1].w, short_of = dot(balls[2].xyz - point, end.xyz) + end.w * balls[2].w;
    if (past + short_of > 0.0) share = clamp(past / (past + short_of), 0.0, 1.0);
    vec4 here = mix(start, end, share);
    vec3 along = normalize(here.xyz), around = normal - dot(normal, along) * along;
    normal = around * sqrt((1.0 - here.w * here.w) / max(dot(around, around), 1e-30)) + here.w * along;
}

vec3 turn_to_world(vec3 v) { return mat3(lens) * v; }

// Returns OpenGL's depth for a point in the camera's space.
float depth_of(vec3 point) {
    vec4 clip = camera * vec4(turn_to_world(point - transpose(lens)[3].xyz), 1.0);
    return clamp(0.5 + 0.5 * clip.z / clip.w, 0.0, 1.0);
}

void main() {
    Ray ray = pixel_ray();
    Cone cone = cone_between(balls[1], balls[2], ray);
    float share = touching_share(cone, 1.0), reach = crossing(cone, share, 1.0);
    vec3 point = ray.origin + reach * ray.direction, normal = point - mix(balls[1].xyz, balls[2].xyz, share);
    if (reach <= 0.0) discard;
#ifdef SOLID
    if (is_buried(cone, share, ray, normal)) discard;
    int mask = covered_samples(cone, ray);
    if (mask == 0) discard;
    gl_SampleMask[0] = mask;
#else
    float covered = owned_coverage(ray);
    if (covered == 0.0) discard;
#endif
    smooth_joints(point, normal, share);
    // At the outline the normal may face away, and lit would turn it round.
    normal -= max(dot(normal, ray.direction) + 0.02 * length(normal), 0.0) * ray.direction;
    vec4 color = first * (1.0 - share) + last * share;
#ifdef SHADED
    color = shade(color);
#endif
    gl_FragDepth = depth_of(point);
    vec3 light = lit(max(color.rgb, 0.0), point, turn_to_world(normal));
#if defined(SOLID)
    blend(light, 1.0);
#elif defined(OPAQUE)
    emit(vec4(light, 1.0) * covered);
#else
    blend(light, color.a * opacity * covered);
#endif
}
#endif
