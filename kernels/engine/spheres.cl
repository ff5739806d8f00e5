// Spheres by the million. They contest SIDE × SIDE samples in each pixel, and only the winners
// are lit. All is in the camera's space.

#pragma OPENCL FP_CONTRACT OFF

#include "clip.h"
#include "color.h"
#include "contest.h"
#include "light.h"
#include "measure.h"

#define SPHERE_PARAMS POSITION_TYPE position, float8 world, SIZE_PARAMS, VIEW_PARAMS, float16 clip
#define SPHERE_ARGS position, world, SIZE_ARGS, VIEW_ARGS, clip

// A sphere that covers more samples than this gets a work-group, if the list has room.
#define LARGE 1024

typedef struct {
    float3 centre;
    float radius;
    int2 low, high; // the samples that it may cover
} Sphere;

// False for one that is out of view, round the eye, or no number.
bool place(Sphere *s, uint i, SPHERE_PARAMS) {
    float3 c = s->centre = to_view(lens, PLACE(POSITION, i));
    float r = s->radius = size_of(i, SIZE_ARGS);
    if (!(r > 0 && c.z + r > 0 && isfinite(c.x + c.y + c.z))) return false;
    float2 low = c.xy - r, high = c.xy + r;
    if (!orthographic(camera) && c.z <= r * 1.001f) { // it reaches past the eye, and may cover anything unless it is to one side
        float2 edge = fabs(lens.sef) + lens.scd;
        if (dot(c, c) <= r * r || any(fabs(c.xy) - edge * c.z > r * sqrt(1 + edge * edge))) return false;
        low = -edge, high = edge;
    } else if (!orthographic(camera)) { // the tangents from the eye
        float squared = c.z * c.z - r * r;
        float2 spread = r * sqrt(c.xy * c.xy + squared);
        low = (c.xy * c.z - spread) / squared;
        high = (c.xy * c.z + spread) / squared;
    }
    float2 samples = convert_float2(window * SIDE);
    s->low = max(convert_int2_sat(ceil(((low - lens.sef) / lens.scd + 1) / 2 * samples - 0.5f)), 0);
    s->high = min(convert_int2_sat(floor(((high - lens.sef) / lens.scd + 1) / 2 * samples - 0.5f)), window * SIDE - 1);
    return s->low.x <= s->high.x && s->low.y <= s->high.y;
}

Ray sample_ray(int x, int y, VIEW_PARAMS) { return view_ray((float2)(x, y) + 0.5f, camera, lens, window * SIDE); }

#ifdef CLIP
float2 kept_along(Ray ray, float16 lens, float16 clip) {
    Ray in_world = {to_world(lens, ray.origin), turn_to_world(lens, ray.direction)};
    return kept_span(in_world, clip);
}

// The z at which a ray meets what is left of a sphere, or 0. It enters the whole sphere at `near`, and leaves at `far`.
float first_kept(float near, float far, float2 kept) {
    float z = near >= kept.x ? near : CAPS ? kept.x : far;
    return z >= kept.x && z <= fmin(far, kept.y) ? z : 0;
}
#endif

// By the centre's distance from the ray, which stays exact for a small, far sphere.
void offer(const Sphere *s, uint i, int x, int y, VIEW_PARAMS, float16 clip, global uint2 *samples, int claiming) {
    global uint2 *sample = samples + (size_t)y * window.x * SIDE + x;
    if (claiming && ~as_uint(s->centre.z - s->radius * 1.01f) < *(global uint *)sample && s->centre.z > s->radius * 1.01f) return; // wholly behind the best
    Ray ray = sample_ray(x, y, VIEW_ARGS);
    float3 to = s->centre - ray.origin, d = ray.direction;
    float inverse = native_recip(d.x * d.x + d.y * d.y + 1), along = (to.x * d.x + to.y * d.y + to.z) * inverse;
    float3 across = to - along * d;
    float inside = s->radius * s->radius - (across.x * across.x + across.y * across.y + across.z * across.z);
    float z = inside >= 0 ? along - native_sqrt(inside * inverse) : 0;
#ifdef CLIP
    if (z > 0) z = first_kept(z, 2 * along - z, kept_along(ray, lens, clip));
#endif
    if (z > 0) contest(sample, z, i, claiming);
}

// list[0] counts the large spheres, which follow it. A sphere may be listed in one round and not
// in the other, so both kinds of work are this one kernel: its first `count` items, if `listed`
// is 0, or else groups that share out the list.
kernel void cover(SPHERE_PARAMS, ulong count, global uint2 *samples, volatile global uint *list, uint room, int listed, int claiming) {
    size_t first = listed ? get_group_id(0) : get_global_id(0), end = listed ? min(list[0], room) : min((ulong)first + 1, count);
    int lane = listed ? get_local_id(0) : 0, lanes = listed ? get_local_size(0) : 1;
    for (size_t k = first; k < end; k += get_num_groups(0)) {
        uint i = listed ? list[1 + k] : k;
        Sphere s;
        if (!place(&s, i, SPHERE_ARGS)) continue;
        int2 side = s.high - s.low + 1;
        if (!listed && side.x * side.y > LARGE) {
            uint at = atomic_inc(list);
            if (at < room) {
                list[1 + at] = i;
                continue;
            }
        }
        int across = min(lanes, 16), down = lanes / across;
        for (int y = s.low.y + lane / across; y <= s.high.y; y += down)
            for (int x = s.low.x + lane % across; x <= s.high.x; x += across) offer(&s, i, x, y, VIEW_ARGS, clip, samples, claiming);
    }
}

kernel void forget(global uint *list) { list[0] = 0; }

kernel void clear(global uint2 *samples) { samples[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 0; }

kernel void light(SPHERE_PARAMS, COLOR_PARAMS, float3 sun, global const uint2 *samples, write_only image2d_t picture, write_only image2d_t depths SURFACES_PARAM) {
    PIXEL;
    float4 sum = 0;
    float direct = 0;
    Hit front = MISS;
    for (int k = 0; k < SIDE * SIDE; k++) {
        int2 at = p * SIDE + (int2)(k % SIDE, k / SIDE);
        uint2 won = samples[(size_t)at.y * window.x * SIDE + at.x];
        if (!won.y) continue;
        uint i = won.y - 1;
        float z = winning_distance(won);
        Ray ray = sample_ray(at.x, at.y, VIEW_ARGS);
        float3 point = ray.origin + z * ray.direction, normal = point - to_view(lens, PLACE(POSITION, i));
#if defined(CLIP) && CAPS
        if (z <= kept_along(ray, lens, clip).x * (1 + 1e-6f)) normal = turn_to_view(lens, cut_normal(to_world(lens, point), clip));
#endif
        Hit hit = lit(color_of(i, COLOR_ARGS).xyz, z, normal, ray.direction, sun);
        sum += (float4)(hit.color, 1);
        direct += hit.direct;
        if (z < front.z) front = hit;
    }
    write_imagef(picture, p, sum / (SIDE * SIDE));
    write_imagef(depths, p, (float4)(sum.w > 0 ? to_depth(front.z, camera, lens) : 1));
    front.direct = direct / fmax(sum.w, 1.0f);
    WRITE_SURFACE(p, front);
}
