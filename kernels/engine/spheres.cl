// Spheres by the million. They contest SIDE × SIDE samples in each pixel, and only the winners
// are lit. All is in the camera's space.

#pragma OPENCL FP_CONTRACT OFF

#include "color.h"
#include "contest.h"
#include "measure.h"
#include "view.h"

#define SPHERE_PARAMS POSITION_TYPE position, float8 world, SIZE_PARAMS, VIEW_PARAMS
#define SPHERE_ARGS position, world, SIZE_ARGS, VIEW_ARGS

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

// By the centre's distance from the ray, which stays exact for a small, far sphere.
void offer(const Sphere *s, uint i, int x, int y, VIEW_PARAMS, global uint2 *samples, int claiming) {
    global uint2 *sample = samples + (size_t)y * window.x * SIDE + x;
    if (claiming && ~as_uint(s->centre.z - s->radius * 1.01f) < *(global uint *)sample && s->centre.z > s->radius * 1.01f) return; // wholly behind the best
    Ray ray = sample_ray(x, y, VIEW_ARGS);
    float3 to = s->centre - ray.origin, d = ray.direction;
    float inverse = native_recip(d.x * d.x + d.y * d.y + 1), along = (to.x * d.x + to.y * d.y + to.z) * inverse;
    float3 across = to - along * d;
    float inside = s->radius * s->radius - (across.x * across.x + across.y * across.y + across.z * across.z);
    float z = inside >= 0 ? along - native_sqrt(inside * inverse) : 0;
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
            for (int x = s.low.x + lane % across; x <= s.high.x; x += across) offer(&s, i, x, y, VIEW_ARGS, samples, claiming);
    }
}

kernel void forget(global uint *list) { list[0] = 0; }

kernel void clear(global uint2 *samples) { samples[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 0; }

// The samples of the whole picture, coarsely, and where a tile lies in that. Only a tile has them.
typedef struct {
    global const uint2 *samples;
    int2 size, corner, whole;
} Overview;

// The distance that won at a place, which counts samples. It moves the place to the middle of the sample.
float distance_at(float2 *place, int2 window, global const uint2 *samples, Overview o) {
    int2 tap = (int2)((int)place->x, (int)place->y);
    if (o.samples) {
        float2 corner = convert_float2(o.corner * SIDE), whole = convert_float2(o.whole * SIDE);
        float2 at = clamp(*place + corner, (float2)0, whole - 0.5f), cell = whole / convert_float2(o.size);
        if (any(at < corner || at >= corner + convert_float2(window * SIDE))) {
            tap = min(convert_int2(at / cell), o.size - 1);
            *place = (convert_float2(tap) + 0.5f) * cell - corner;
            return winning_distance(o.samples[(size_t)tap.y * o.size.x + tap.x]);
        }
    }
    tap = clamp(tap, (int2)0, window * SIDE - 1);
    *place = convert_float2(tap) + 0.5f;
    return winning_distance(samples[(size_t)tap.y * window.x * SIDE + tap.x]);
}

// The share of the sky that neighbours hide from a point, judged by the samples round it.
float hidden(float3 point, float3 normal, float radius, int2 at, VIEW_PARAMS, global const uint2 *samples, Overview overview) {
    const int taps = 12;
    float reach = 2.5f * radius / (orthographic(camera) ? 1 : point.z) / lens.sd * window.y * SIDE / 2, sum = 0;
    // The taps turn by the golden angle, and each of four samples starts a quarter turn further on.
    float2 arm = (at.x % 2 ? (float2)(0, 1) : (float2)(1, 0)) * (at.y % 2 ? -1.0f : 1.0f) * fmin(fmax(reach, 2.0f), 1e6f);
    for (int k = 0; k < taps; k++, arm = -0.7373689f * arm + 0.6754903f * (float2)(-arm.y, arm.x)) {
        float2 place = convert_float2(at) + 0.5f + arm * native_sqrt((k + 0.5f) / taps);
        float z = distance_at(&place, window, samples, overview);
        Ray ray = view_ray(place, camera, lens, window * SIDE);
        float3 to = ray.origin + z * ray.direction - point;
        float squared = to.x * to.x + to.y * to.y + to.z * to.z, rise = (normal.x * to.x + normal.y * to.y + normal.z * to.z) * native_rsqrt(squared);
        if (z < INFINITY && squared > 0 && rise > 0.1f) sum += (rise - 0.1f) / (1 + squared / (36 * radius * radius));
    }
    return fmin(2.4f * sum / taps, 1.0f);
}

#define LIGHT_PARAMS SPHERE_PARAMS, COLOR_PARAMS, float occlusion, global const uint2 *samples, write_only image2d_t picture, write_only image2d_t depths
#define LIGHT_ARGS SPHERE_ARGS, COLOR_ARGS, occlusion, samples, picture, depths

void light_pixel(LIGHT_PARAMS, Overview overview) {
    PIXEL;
    float4 sum = 0;
    float nearest = INFINITY;
    for (int k = 0; k < SIDE * SIDE; k++) {
        int2 at = p * SIDE + (int2)(k % SIDE, k / SIDE);
        uint2 won = samples[(size_t)at.y * window.x * SIDE + at.x];
        if (!won.y) continue;
        uint i = won.y - 1;
        float z = winning_distance(won);
        Ray ray = sample_ray(at.x, at.y, VIEW_ARGS);
        float3 point = ray.origin + z * ray.direction, normal = normalize(point - to_view(lens, PLACE(POSITION, i)));
        float shadow = occlusion > 0 ? 1 - occlusion * hidden(point, normal, size_of(i, SIZE_ARGS), at, VIEW_ARGS, samples, overview) : 1;
        sum += (float4)(lit(color_of(i, COLOR_ARGS).xyz, normal, ray.direction) * fmax(shadow, 0.0f), 1);
        nearest = fmin(nearest, z);
    }
    write_imagef(picture, p, sum / (SIDE * SIDE));
    write_imagef(depths, p, (float4)(sum.w > 0 ? to_depth(nearest, camera, lens) : 1));
}

kernel void light(LIGHT_PARAMS) {
    Overview none = {0, (int2)0, (int2)0, (int2)0};
    light_pixel(LIGHT_ARGS, none);
}

kernel void light_tile(LIGHT_PARAMS, global const uint2 *overview, int2 overview_size, int2 corner, int2 whole) {
    Overview around = {overview, overview_size, corner, whole};
    light_pixel(LIGHT_ARGS, around);
}
