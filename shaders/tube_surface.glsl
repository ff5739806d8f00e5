// The fragments of tube.glsl. With SOLID a segment covers the samples that it hits. Otherwise it smooths its own
// edges, and leaves a pixel to the segment before or after it if the ray meets that first, so that no joint is drawn twice.

#include "cone.glsl"
#include "light.glsl"

uniform float opacity;

vec3 turn_to_world(vec3 v) { return mat3(lens) * v; }
vec3 to_world(vec3 point) { return turn_to_world(point - transpose(lens)[3].xyz); }

// A cut has edges that are no outline of a cone, so each of its samples needs a ray.
vec2 own_place() {
#if defined(SOLID) && defined(CLIP)
    return floor(gl_FragCoord.xy) + gl_SamplePosition;
#else
    return gl_FragCoord.xy;
#endif
}

Ray own_ray() {
    vec2 p = (2.0 * own_place() / window - 1.0) * lens[3].xy + lens[3].zw;
    return orthographic() ? Ray(vec3(p, 0.0), vec3(0.0, 0.0, 1.0)) : Ray(vec3(0.0), normalize(vec3(p, 1.0)));
}

// Returns the width of a pixel where the ray passes the ball at a share.
float pixel_at(Cone c, float share, Ray ray) {
    float z = orthographic() ? 1.0 : max((c.along + share * c.along_change) * ray.direction.z, 1e-12);
    return 2.0 * lens[3].y / window.y * z;
}

#ifdef CLIP
uniform bool capped;

// Returns the stretch of the ray that the clip keeps.
vec2 kept_stretch(Ray ray) { return kept_span(ray_through(own_place())) / ray.direction.z; }

// Returns the share of the ball that a place along the ray is nearest to.
float nearest_share(Cone c, float reach) {
    vec4 way = vec4(c.across_change, c.along_change);
    return clamp(dot(vec4(-c.across, reach - c.along), way) / max(dot(way, way), 1e-30), 0.0, 1.0);
}
#endif

#if defined(SOLID) && !defined(CLIP)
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
#if defined(SOLID)
    return step(apart, radius);
#elif defined(SPHERES)
    // A soft edge adds π / 12 to the area of a disc.
    return clamp(sqrt(max(radius * radius - 1.0 / 12.0, 0.25)) + 0.5 - apart, 0.0, 1.0) * min(3.0 * radius * radius, 1.0);
#else
    return clamp(max(radius, 0.5) + 0.5 - apart, 0.0, 1.0) * min(2.0 * radius, 1.0);
#endif
}

const vec2 NO_RANK = vec2(1e30);

// Returns by how much the ray misses a cone, and then how soon it enters it or, if side is -1, how late it leaves it.
vec2 rank_of(Cone c, Ray ray, float side) {
    float closest = closest_share(c);
    vec2 rank = vec2(max(distance_at(c, closest) - radius_at(c, closest), 0.0), side * crossing(c, touching_share(c, side), side));
#ifdef CLIP
    float cut = kept_stretch(ray).x;
    if (capped && rank.y < cut) { // The cap goes to the cone whose axis is nearest.
        float share = nearest_share(c, cut);
        rank.y = -1.0 / max(length(vec2(distance_at(c, share), c.along + share * c.along_change - cut)), 1e-20);
        if (crossing(c, touching_share(c, -1.0), -1.0) < cut) rank.y = NO_RANK.y; // All of it is cut away.
    }
#endif
    return rank;
}

// Returns the share of the pixel that the tube covers, or 0 if a neighbour draws it. The pixel goes to the segment
// of the lowest rank, and of equals to the earlier. All three are ranked by the one body of a loop, so that
// neighbours round alike and agree.
float owned_coverage(Ray ray, float side) {
    vec2 ranks[3] = vec2[](NO_RANK, NO_RANK, NO_RANK);
    float covered = 0.0;
    for (int k = balls[0].w < 0.0 ? 1 : 0; k < (balls[3].w < 0.0 ? 2 : 3); k++) {
        Cone c = cone_between(balls[k], balls[k + 1], ray);
        ranks[k] = rank_of(c, ray, side);
        covered = max(covered, coverage_of(c, ray));
    }
    bool beats_earlier = ranks[1].x < ranks[0].x || (ranks[1].x == ranks[0].x && ranks[1].y < ranks[0].y);
    bool beats_later = ranks[1].x < ranks[2].x || (ranks[1].x == ranks[2].x && ranks[1].y <= ranks[2].y);
    return beats_earlier && beats_later && ranks[1].y < NO_RANK.y ? covered : 0.0;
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

// Turns a normal at the outline to what it is a little further in. The rim is lit brightly, and is much thinner
// than the pixel that would get its light.
vec3 off_the_rim(vec3 normal, Cone c, float share, Ray ray) {
    float inset = min(0.4 * pixel_at(c, share, ray) / max(radius_at(c, share), 1e-30), 0.5);
    float way = length(vec4(c.across_change, c.along_change)), broadside = way > 0.0 ? length(c.across_change) / way : 1.0;
    float least_facing = max(broadside * sqrt(inset * (2.0 - inset)), 0.02);
    vec3 sideways = across_ray(normal, ray);
    return sideways - max(-dot(normal, ray.direction), length(sideways) * least_facing * inversesqrt(1.0 - least_facing * least_facing)) * ray.direction;
}

// Finds the ball in which the ray meets the segment's surface, how far along the ray that is, and whether it
// enters there (a side of 1) or leaves. It returns the share of the pixel to draw.
float meet(Cone cone, Ray ray, out float share, out float reach, out float side) {
    side = 1.0;
    share = touching_share(cone, 1.0);
    reach = crossing(cone, share, 1.0);
#if defined(SOLID) && !defined(CLIP)
    if (is_buried(cone, share, ray, ray.origin + reach * ray.direction - mix(balls[1].xyz, balls[2].xyz, share))) return 0.0;
    int mask = covered_samples(cone, ray);
    gl_SampleMask[0] = mask;
    return mask == 0 ? 0.0 : 1.0;
#else
    float covered = owned_coverage(ray, 1.0);
#ifdef SOLID
    if (!capped && (covered == 0.0 || reach < kept_stretch(ray).x)) { // An open cut shows the far wall.
        side = -1.0;
        share = touching_share(cone, side);
        reach = crossing(cone, share, side);
        covered = owned_coverage(ray, side);
    }
#endif
    return covered;
#endif
}

void main() {
    Ray ray = own_ray();
    Cone cone = cone_between(balls[1], balls[2], ray);
    float share, reach, side, covered = meet(cone, ray, share, reach, side);
    if (covered == 0.0) discard;
    vec3 point = ray.origin + reach * ray.direction, normal = point - mix(balls[1].xyz, balls[2].xyz, share);
    smooth_joints(point, normal, share);
    normal = turn_to_world(off_the_rim(side * normal, cone, share, ray));
#ifdef CLIP
    vec2 kept = kept_stretch(ray);
    if (capped && reach < kept.x) {
        reach = kept.x;
        share = nearest_share(cone, reach);
        point = ray.origin + reach * ray.direction;
        normal = cut_normal(to_world(point));
    }
    if (reach < kept.x || reach > kept.y) discard;
#endif
    if (reach <= 0.0) discard;
    vec4 color = first * (1.0 - share) + last * share;
#ifdef SHADED
    color = shade(color);
#endif
    vec4 clip = camera * vec4(to_world(point), 1.0);
    set_depth(clamp(0.5 + 0.5 * clip.z / clip.w, 0.0, 1.0));
    vec3 light = lit(max(color.rgb, 0.0), point, normal);
#ifdef OPAQUE
    emit(vec4(light, 1.0) * covered);
#else
    blend(light, color.a * opacity * covered);
#endif
}
