// The surface on which a 3D field has a level. With SOLID, the side of the level that it names is a body,
// which the faces of the box close. A clip's cut is closed too.

#include "clip.h"
#include "color.h"
#include "crossing.h"
#include "light.h"

#define PARAMS FIELD_PARAMS, COLOR_PARAMS, SOURCE_PARAMS, float level, global const uchar *bricks, float16 clip, float3 sun, float opacity
#define ARGS FIELD_ARGS, COLOR_ARGS, SOURCE_ARGS, level, bricks, clip, sun, opacity

float3 gradient_at(float3 p, SOURCE_PARAMS, int3 cells) {
    float3 gradient = 0;
    for (int axis = 0; axis < 3; axis++) {
        float3 d = (float3)(axis == 0, axis == 1, axis == 2);
        float ahead = scalar_at(SOURCE_ARGS, cells, p + d / 2), behind = scalar_at(SOURCE_ARGS, cells, p - d / 2);
        gradient += d * (BOUNDED(ahead) - BOUNDED(behind));
    }
    return gradient * tamer(gradient);
}

// Whether a place, in cells, is in the body. Without SOLID, the body is the side that most corners of the box are not on.
bool in_body(float3 p, SOURCE_PARAMS, int3 cells, float level) {
#ifdef SOLID
    int body = SOLID;
#else
    int corners_above = 0;
    for (int i = 0; i < 8; i++) corners_above += SAMPLE_CELL(SOURCE, ((int3)(i & 1, i >> 1 & 1, i >> 2) * (cells - 1))) >= level;
    int body = corners_above > 4 ? BELOW : ABOVE;
#endif
    float sample = scalar_at(SOURCE_ARGS, cells, p);
    return body == BELOW ? sample < level : sample >= level;
}

// The normal of the flat face that closes the body where a ray's span ends, at z. It is zero if there is none.
float3 cap_at(Ray ray, float z, VIEW_PARAMS, PARAMS) {
    float3 point = ray.origin + z * ray.direction, p = to_cells(point, FIELD_ARGS), normal = 0;
    float2 box = through_box(ray, low, high);
    float slack = 1e-6f * z;
    if (z > box.x + slack && z < box.y - slack) {
#if defined(CLIP) && CAPS
        normal = cut_normal(point, clip);
#endif
    } else {
#ifdef SOLID
        float3 inside = fmin(p, convert_float3(cells) - p);
        normal = inside.x <= fmin(inside.y, inside.z) ? (float3)(1, 0, 0) : inside.y <= inside.z ? (float3)(0, 1, 0) : (float3)(0, 0, 1);
#endif
    }
    return z > 0 && any(normal != 0) && in_body(p, SOURCE_ARGS, cells, level) ? normal : (float3)0;
}

// The z of the first crossing in a span of a ray, or -1. It sets the normal there.
float next_crossing(Ray ray, float2 span, float3 *normal, PARAMS) {
    float3 density = cell_density(FIELD_ARGS), way = ray.direction * density;
    float3 p = to_cells(ray.origin + span.x * ray.direction, FIELD_ARGS);
    float t = cross_bricks(p + 0.5f, way, span.y - span.x, SOURCE_ARGS, cells, level, bricks);
    if (t < 0) return -1;
    *normal = gradient_at(p + t * way, SOURCE_ARGS, cells) * density;
    return span.x + t;
}

// The lit surface at z. It sets the alpha of the colour there.
Hit hit_at(Ray ray, float z, float3 normal, float *alpha, VIEW_PARAMS, PARAMS) {
    float4 color = color_at(to_cells(ray.origin + z * ray.direction, FIELD_ARGS), cells, COLOR_ARGS);
    *alpha = color.w * opacity;
    return lit(color.xyz, z, turn_to_view(lens, normal), turn_to_view(lens, ray.direction), sun);
}

#ifndef TRANSLUCENT

Hit trace(Ray ray, VIEW_PARAMS, PARAMS) {
    float2 span = through_kept_box(ray, low, high, clip);
    if (!(span.x < span.y)) return MISS;
    float3 normal = cap_at(ray, span.x, VIEW_ARGS, ARGS);
    float z = any(normal != 0) ? span.x : next_crossing(ray, span, &normal, ARGS), alpha;
    return z < 0 ? MISS : hit_at(ray, z, normal, &alpha, VIEW_ARGS, ARGS);
}

#include "raycast.h"

#else

#include "blend.h"

// Beyond so many sheets, even a faint surface hides the rest.
#define MOST_CROSSINGS 128

void add_sheet(Blend *b, Ray ray, float z, float3 normal, VIEW_PARAMS, PARAMS) {
    float alpha;
    Hit hit = hit_at(ray, z, normal, &alpha, VIEW_ARGS, ARGS);
    add_matter(b, hit.color, thickness_of(alpha), z, 0);
}

void march(Blend *b, float2 pixel, float end, VIEW_PARAMS, PARAMS) {
    Ray ray = world_ray(pixel, VIEW_ARGS);
    float2 whole = through_kept_box(ray, low, high, clip), span = (float2)(whole.x, fmin(whole.y, end));
    if (!(span.x < span.y)) return;
    float3 normal = cap_at(ray, whole.x, VIEW_ARGS, ARGS);
    if (any(normal != 0)) add_sheet(b, ray, whole.x, normal, VIEW_ARGS, ARGS);
    // The search goes on a little past each crossing, by more than the error in its place.
    float past = 0.07f / length(ray.direction * cell_density(FIELD_ARGS));
    for (int i = 0; i < MOST_CROSSINGS && span.x < span.y && !is_opaque(b); i++) {
        float z = next_crossing(ray, span, &normal, ARGS);
        if (z < 0) break;
        add_sheet(b, ray, z, normal, VIEW_ARGS, ARGS);
        span.x = z + past;
    }
    normal = cap_at(ray, whole.y, VIEW_ARGS, ARGS);
    if (whole.y < end && any(normal != 0)) add_sheet(b, ray, whole.y, normal, VIEW_ARGS, ARGS);
}

#include "march.h"

kernel void cast(VIEW_PARAMS, PARAMS, global float4 *hits BEHIND_PARAM) {
    PIXEL;
    Blend b = plain_blend();
    march(&b, convert_float2(p) + 0.5f, opaque_z(p, VIEW_ARGS BEHIND_ARG), VIEW_ARGS, ARGS);
    hits[p.y * window.x + p.x] = b.sum;
}

// A pixel whose neighbours have another number of sheets gets four more rays.
kernel void smooth(VIEW_PARAMS, PARAMS, global const float4 *hits, write_only image2d_t picture BEHIND_PARAM) {
    PIXEL;
    float4 sum = hits[p.y * window.x + p.x];
    bool edge = false;
    for (int i = 0; i < 4; i++) {
        int2 beside = clamp(p + (int2)(i == 0 ? -1 : i == 1, i == 2 ? -1 : i == 3), (int2)0, window - 1);
        edge |= fabs(hits[beside.y * window.x + beside.x].w - sum.w) > 0.01f;
    }
    if (edge) sum = 0;
    for (int i = 0; i < 4 && edge; i++) {
        Blend b = plain_blend();
        march(&b, convert_float2(p) + subpixel(i), opaque_z(p, VIEW_ARGS BEHIND_ARG), VIEW_ARGS, ARGS);
        sum += b.sum / 4;
    }
    write_imagef(picture, p, sum);
}

#endif
