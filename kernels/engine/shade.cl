// Finds, for the nearest surface in each pixel, the share of the light that reaches it and the share of the sky
// that it sees. Each of 4 × 4 pixels takes other taps, and a blur along the surfaces then joins them.

#include "light.h"
#include "shadow_map.h"

#define DIRECTIONS 4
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

// The share of the sky that a surface sees, weighted by the cosine. In each direction along the surface, the horizon is
// the highest of the points in the picture, up to `reach` pixels away. A horizon at the angle a hides sin² a of that sky.
float sky_share(int2 p, float3 point, float3 normal, float reach, VIEW_PARAMS, global const float4 *seen) {
    float3 across = normalize(cross(normal, fabs(normal.y) < 0.9f ? (float3)(0, 1, 0) : (float3)(1, 0, 0))), along = cross(normal, across);
    float angle = pattern(p.x, p.y) * 2 * M_PI_F / DIRECTIONS, width = pixel_width(point.z, VIEW_ARGS);
    float2 arm = (float2)(native_cos(angle), native_sin(angle));
    float octaves = native_log2(reach / 1.5f) / STEPS, growth = native_exp2(octaves), hidden = 0;
    for (int k = 0; k < DIRECTIONS; k++, arm = (float2)(-arm.y, arm.x)) {
        float3 tangent = arm.x * across + arm.y * along;
        float2 way = tangent.xy - (orthographic(camera) ? (float2)0 : point.xy / point.z * tangent.z);
        way *= native_rsqrt(fmax(dot(way, way), 1e-12f));
        float apart = 1.5f * native_exp2(octaves * pattern(p.y + k, p.x + (k >> 1))), sine = 0;
        for (int i = 0; i < STEPS; i++, apart *= growth) {
            int2 tap = convert_int2(floor(way * apart + 0.5f)) + p;
            if (tap.x < 0 || tap.y < 0 || tap.x >= window.x || tap.y >= window.y) break;
            float z = seen[tap.y * window.x + tap.x].w;
            float3 to = point_at(tap, z, VIEW_ARGS) - point;
            float distance = native_sqrt(dot(to, to));
            // What lies far before the surface only stands in the way of the eye.
            float nearness = clamp(2 - distance / (1.5f * reach * width), 0.0f, 1.0f);
            if (z > 0) sine = fmax(sine, nearness * (dot(to, normal) - 0.5f * width) / distance);
        }
        hidden += sine * sine;
    }
    return 1 - hidden / DIRECTIONS;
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
        if (occlusion > 0) share.y = sky_share(p, point, own.xyz, reach, VIEW_ARGS, seen);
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
