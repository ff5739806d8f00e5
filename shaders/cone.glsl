// The geometry of a round cone: the solid that a ball sweeps on its way to another, while its radius changes evenly.
// A ball is its centre in the camera's space, and its radius. A share says how far along the way it is, from 0 to 1.
// A ray is in that space too, and its direction has length 1.

// A cone as one ray sees it. Each vector is split into its parts across the ray and along it. That keeps a thin,
// far cone exact, where a quadratic in the ray's own length would cancel.
struct Cone {
    vec3 across, across_change;
    float along, along_change, radius, radius_change;
};

vec3 across_ray(vec3 v, Ray ray) { return v - dot(v, ray.direction) * ray.direction; }

Cone cone_between(vec4 from, vec4 to, Ray ray) {
    vec3 start = from.xyz - ray.origin, way = to.xyz - from.xyz;
    return Cone(across_ray(start, ray), across_ray(way, ray), dot(start, ray.direction), dot(way, ray.direction), from.w, to.w - from.w);
}

float radius_at(Cone c, float share) { return c.radius + share * c.radius_change; }
float distance_at(Cone c, float share) { return length(c.across + share * c.across_change); }

// The square of the ray's half chord through the ball at a share s is c + 2 b s - a s². This returns a and b.
vec2 chord_terms(Cone c) {
    return vec2(dot(c.across_change, c.across_change) - c.radius_change * c.radius_change, c.radius * c.radius_change - dot(c.across, c.across_change));
}

// Returns the share of the ball that the ray passes deepest through, or misses by the least.
float closest_share(Cone c) {
    vec2 terms = chord_terms(c);
    return terms.x > 0.0 ? clamp(terms.y / terms.x, 0.0, 1.0) : step(0.0, c.radius_change);
}

// Returns the share of the ball that the ray enters first or, if side is -1, leaves last.
// The place where it meets a ball is convex in the share, so the best of all shares need only be clamped.
float touching_share(Cone c, float side) {
    vec2 terms = chord_terms(c);
    float a = terms.x, b = terms.y, recession = side * c.along_change, slant = a + recession * recession;
    if (slant <= 0.0) return step(0.0, c.radius_change);                          // One end holds the other.
    if (a <= 0.0 && recession * c.radius_change <= 0.0) return step(recession, 0.0); // The near end hides the rest.
    vec3 reach = c.radius * c.across_change - c.radius_change * c.across, miss = cross(c.across, c.across_change);
    float root = recession * sqrt(max(dot(reach, reach) - dot(miss, miss), 0.0) / slant);
    if (b * root > 0.0 && abs(a) < 0.01 * slant) { // Along the cone's side, the plain form would be 0 / 0.
        float c0 = c.radius * c.radius - dot(c.across, c.across);
        return clamp((b * b - recession * recession * c0) / (slant * (b + root)), 0.0, 1.0);
    }
    return clamp((b - root) / (a == 0.0 ? 1e-30 : a), 0.0, 1.0);
}

// Returns how far along the ray it enters the ball at a share or, if side is -1, leaves it. For a ray that misses,
// that is where it comes closest.
float crossing(Cone c, float share, float side) {
    float radius = radius_at(c, share), apart = distance_at(c, share);
    return c.along + share * c.along_change - side * sqrt(max((radius - apart) * (radius + apart), 0.0));
}
