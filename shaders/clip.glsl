// A layer's `clip`, which keeps what is in a box and behind a plane. internal/plan/clip.go has its layout, and
// kernels/engine/clip.h does the same for kernels. emit drops what is clipped, unless the shader defines CLIPS_ITSELF.

#ifdef CLIP
uniform mat4 clip_region;

bool is_clipped(vec3 point) {
    return any(lessThan(point, clip_region[0].xyz)) || any(greaterThan(point, clip_region[1].xyz)) || dot(point, clip_region[2].xyz) > clip_region[2].w;
}

// Returns the part of a ray that is kept and ahead of the camera. It is empty unless x < y.
vec2 kept_span(Ray ray) {
    vec2 span = through_box(ray, clip_region[0].xyz, clip_region[1].xyz);
    float room = clip_region[2].w - dot(ray.origin, clip_region[2].xyz), rate = dot(ray.direction, clip_region[2].xyz);
    if (rate < 0.0) span.x = max(span.x, room / rate);
    if (rate > 0.0) span.y = min(span.y, room / rate);
    return rate == 0.0 && room < 0.0 ? vec2(0.0) : span;
}

// Returns the normal of the cut that a point lies on.
vec3 cut_normal(vec3 point) {
    vec3 inside = min(point - clip_region[0].xyz, clip_region[1].xyz - point);
    float least = min(min(inside.x, inside.y), inside.z);
    if (clip_region[2].w - dot(point, clip_region[2].xyz) <= least) return clip_region[2].xyz;
    return inside.x == least ? vec3(1.0, 0.0, 0.0) : inside.y == least ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, 1.0);
}
#else
bool is_clipped(vec3 point) { return false; }
#endif
