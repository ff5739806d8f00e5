// Finds, for the nearest surface in each pixel, the share of the light that reaches it and the share of the sky
// that it sees. Each of 4 × 4 pixels takes other taps, and a blur along the surfaces then joins them.

#include "light.h"
#include "shadow_map.h"

#define SLICES 2
#define STEPS 7

// Copies OpenGL's survey to a buffer, which a CPU reads far faster: the normal, or zero for what is not lit, and z.
kernel void unpack(int2 window, read_only image2d_t survey, global float4 *seen) {
    PIXEL;
    float4 surface = read_imagef(survey, exact, p);
    seen[p.y * window.x + p.x] = (float4)(surface.x > 0 && surface.w >= 0 ? unpack_normal(surface.yz) : (float3)0, surface.x);
}

bool is_lit(float4 seen) { return seen.x != 0 || seen.y != 0 || seen.z != 0; }

// The point that a pixel shows, in the camera's space.
float3 point_at(int2 pixel, float z, VIEW_PARAMS) {
    Ray ray = view_ray(convert_float2(pixel) + 0.5f, VIEW_ARGS);
    return ray.origin + z * ray.direction;
}

// A number from 0 to 1 that is far from those of the neighbouring pixels: Bayer's pattern of 4 × 4.
float pattern(int x, int y) { return (((x ^ y) & 1) * 8 + (y & 1) * 4 + ((x ^ y) & 2) + (y >> 1 & 1) + 0.5f) / 16; }

// A surface at a pixel, and how far round it things may hide its sky.
typedef struct {
    int2 pixel;
    float3 point, normal, to_eye;
    float width, reach; // These are a pixel's width there, and the reach in pixels.
} Site;

// The cosine of the angle from the eye to the horizon, along a direction of the picture. It is at least `lowest`.
// The taps lie ever further apart, and `phase`, from 0 to 1, moves them.
float horizon(const Site *s, float2 way, float lowest, float phase, VIEW_PARAMS, global const float4 *seen) {
    float octaves = native_log2(s->reach / 1.5f) / STEPS, growth = native_exp2(octaves), apart = 1.5f * native_exp2(octaves * phase);
    float cosine = lowest;
    for (int i = 0; i < STEPS; i++, apart *= growth) {
        int2 tap = convert_int2(floor(way * apart + 0.5f)) + s->pixel;
        if (tap.x < 0 || tap.y < 0 || tap.x >= window.x || tap.y >= window.y) break;
        float z = seen[tap.y * window.x + tap.x].w;
        float3 to = point_at(tap, z, VIEW_ARGS) - s->point - 0.5f * s->width * s->normal;
        if (!(z > 0 && dot(to, s->normal) > 0)) continue;
        // What lies far before the surface only stands in the way of the eye.
        float distance = native_sqrt(dot(to, to)), nearness = clamp(2 - distance / (s->reach * s->width), 0.0f, 1.0f);
        cosine = fmax(cosine, mix(lowest, dot(to, s->to_eye) / distance, nearness));
    }
    return cosine;
}

// The sky in a slice from the eye's direction to the angle h, weighted by the cosine to a normal at the angle n.
float sky_up_to(float h, float n) { return (native_cos(n) + 2 * h * native_sin(n) - native_cos(2 * h - n)) / 4; }

// The share of the sky that a surface sees, by the method of Jimenez, Wu, Pesce and Jarabo (2016).
float sky_share(const Site *s, VIEW_PARAMS, global const float4 *seen) {
    float angle = pattern(s->pixel.x, s->pixel.y) * M_PI_F / SLICES, hidden = 0;
    for (int k = 0; k < SLICES; k++, angle += M_PI_F / SLICES) {
        float2 way = (float2)(native_cos(angle), native_sin(angle));
        float3 sideways = normalize((float3)(way, 0) - s->to_eye * dot(way, s->to_eye.xy));
        float2 normal = (float2)(dot(s->normal, s->to_eye), dot(s->normal, sideways));
        float size = fmax(length(normal), 1e-6f), n = asin(clamp(normal.y / size, -1.0f, 1.0f));
        for (int side = 0; side < 2; side++, way = -way, n = -n) {
            float lowest = -native_sin(n), cosine = horizon(s, way, lowest, pattern(s->pixel.y + k, s->pixel.x + side), VIEW_ARGS, seen);
            if (cosine > lowest) hidden += size * (sky_up_to(n + M_PI_2_F, n) - sky_up_to(acos(fmin(cosine, 1.0f)), n));
        }
    }
    return 1 - hidden / SLICES;
}

// `shadows` and `occlusion` are 0 in a frame that needs none.
kernel void expose(VIEW_PARAMS, SHADOW_PARAMS, float3 sun, float shadows, float occlusion, float spread, float reach,
                   global const float4 *seen, global float2 *exposed) {
    PIXEL;
    float4 own = seen[p.y * window.x + p.x];
    float2 share = 1;
    if (is_lit(own)) {
        float3 point = point_at(p, own.w, VIEW_ARGS);
        // A surface passes into its own shadow gently, as it turns away from the light.
        if (shadows > 0) share.x = smoothstep(0.0f, 0.25f, dot(own.xyz, sun));
        if (shadows > 0 && share.x > 0) {
            share.x *= lit_share(to_world(lens, point), turn_to_world(lens, own.xyz), pixel_width(own.w, VIEW_ARGS), spread, pattern(p.x, p.y), SHADOW_ARGS);
        }
        Site site = {p, point, own.xyz, -normalize(view_ray(convert_float2(p) + 0.5f, VIEW_ARGS).direction), pixel_width(own.w, VIEW_ARGS), reach};
        if (occlusion > 0) share.y = sky_share(&site, VIEW_ARGS, seen);
    }
    exposed[p.y * window.x + p.x] = share;
}

// Averages over one period of the pattern, among pixels of the same surface. It writes the two shares, and
// 1 at the edge of a surface.
kernel void blur(VIEW_PARAMS, global const float4 *seen, global const float2 *exposed, write_only image2d_t shade) {
    PIXEL;
    float4 own = seen[p.y * window.x + p.x];
    if (!is_lit(own)) {
        write_imagef(shade, p, (float4)(1, 1, 0, 0));
        return;
    }
    float3 point = point_at(p, own.w, VIEW_ARGS), sum = 0;
    float per_width = 1 / pixel_width(own.w, VIEW_ARGS);
    bool edge = false;
    for (int y = max(p.y - 2, 0); y <= min(p.y + 2, window.y - 1); y++)
        for (int x = max(p.x - 2, 0); x <= min(p.x + 2, window.x - 1); x++) {
            float4 other = seen[y * window.x + x];
            float off_plane = fabs(dot(point_at((int2)(x, y), other.w, VIEW_ARGS) - point, own.xyz)) * per_width;
            float weight = clamp(2 - off_plane, 0.0f, 1.0f) * clamp(2 * dot(own.xyz, other.xyz) - 0.6f, 0.0f, 1.0f);
            edge |= off_plane > 2 && abs(x - p.x) + abs(y - p.y) == 1;
            if (abs(x - p.x) == 2) weight /= 2;
            if (abs(y - p.y) == 2) weight /= 2;
            sum += (float3)(exposed[y * window.x + x], 1) * weight;
        }
    write_imagef(shade, p, (float4)(sum.xy / sum.z, edge, 0));
}
