// A 3D field as a glowing, absorbing fog, integrated from front to back by Beer and Lambert's law.

#include "blend.h"
#include "clip.h"
#include "color.h"
#include "range.h"
#include "stagger.h"

#ifdef TRANSFER // that many pairs of a sample and its opacity
float transferred(float value, float16 transfer) {
    float2 pair[8] = {transfer.s01, transfer.s23, transfer.s45, transfer.s67, transfer.s89, transfer.sab, transfer.scd, transfer.sef};
    float opacity = pair[0].y;
#pragma unroll
    for (int i = 1; i < TRANSFER; i++)
        if (value >= pair[i - 1].x) opacity = value >= pair[i].x ? pair[i].y : mix(pair[i - 1].y, pair[i].y, (value - pair[i - 1].x) / (pair[i].x - pair[i - 1].x));
    return isnan(value) ? 0 : opacity;
}
#endif

#ifdef RANGED
// The factor and the offset that take a sample to its opacity. Values that reach between 1/4 and 2 are
// opacities as they are. Others rise from 0 to 1 across their range, in which zero stays clear. One rule
// gives way to the other over four octaves, so that a video has no jump.
float2 opacity_line(global const Range *range) {
    Units u = range->units;
    float bottom = u.pivot + u.offset, size = fmax(range->top, -bottom);
    if (range->top == 0 && share_of(0, u) < 0.75f) return 0; // The field is zero everywhere.
    float2 from_zero = (float2)(1, u.offset) / size;
    float2 across = bottom < 0 && range->top > 0 ? from_zero : (float2)(1, -u.pivot) * u.slope;
    float octave = log2(size) - u.exponent + range->unit, suitable = clamp(octave, -2.0f, 1.0f);
    float unsuited = fmin(fabs(octave - suitable) / 4, 1.0f);
    return unsuited < 1 ? mix(from_zero * exp2(suitable), across, unsuited) : across;
}
#endif

#ifdef SOURCE_PARAMS
#define FOG_PARAMS FIELD_PARAMS, COLOR_PARAMS, float16 transfer, float density, float16 clip, SOURCE_PARAMS
#define FOG_ARGS FIELD_ARGS, COLOR_ARGS, transfer, density, clip, SOURCE_ARGS
#else
#define FOG_PARAMS FIELD_PARAMS, COLOR_PARAMS, float16 transfer, float density, float16 clip
#define FOG_ARGS FIELD_ARGS, COLOR_ARGS, transfer, density, clip
#endif

// What fog_at needs of an automatic range. It is the same along a ray.
float2 fog_line(FOG_PARAMS) {
#ifdef RANGED
    return opacity_line((global const Range *)source_units);
#else
    return 0;
#endif
}

// The fog's colour at a place in cells, and in w its opacity, which is never negative or NaN.
float4 fog_at(float3 at, float2 line, FOG_PARAMS) {
#if defined(TRANSFER)
    float opacity = transferred(scalar_at(SOURCE_ARGS, cells, at), transfer);
    if (!(opacity > 0)) return 0;
    float4 color = color_at(at, cells, COLOR_ARGS);
#elif defined(MAP)
    float4 element = element_at(at, cells, COLOR_ARGS);
    float opacity = map_position(element.x, COLOR_ARGS);
#ifdef DIVERGING
    opacity = fabs(2 * opacity - 1);
#endif
    if (!on_map(element.x, COLOR_ARGS)) opacity = !(LOG && element.x == -BY_UNITS.offset); // zero is empty space
    if (!(opacity > 0)) return 0;
    float4 color = shade(element, COLOR_ARGS);
#elif defined(BY_TYPE)
    float opacity = 1;
    float4 color = color_at(at, cells, COLOR_ARGS);
#elif defined(RANGED)
    float opacity = scalar_at(SOURCE_ARGS, cells, at) * line.x + line.y;
    float4 color = constant_color;
#else
    float opacity = share_of(scalar_at(SOURCE_ARGS, cells, at), SOURCE_UNITS);
    float4 color = constant_color;
#endif
    return (float4)(color.xyz, fmax(opacity * color.w, 0.0f));
}

#include "volume_light.h"

#define PARAMS FOG_PARAMS, float sampling SUNLIGHT_PARAMS
#define ARGS FOG_ARGS, sampling SUNLIGHT_ARGS

// A ray's way through the fog, in steps that each add dz to the camera's z. `start` and `way` are in cells.
typedef struct {
    float3 start, way;
    float z, dz, steps, thickness, jitter;
} Path;

Path path_at(float2 pixel, float end, VIEW_PARAMS, PARAMS) {
    Ray ray = world_ray(pixel, VIEW_ARGS);
    float2 span = through_kept_box(ray, low, high, clip);
    span.y = fmin(span.y, end);
    Path path;
    path.start = to_cells(ray.origin + span.x * ray.direction, FIELD_ARGS);
    path.way = ray.direction * cell_density(FIELD_ARGS);
    path.z = span.x;
    path.dz = fmax(1 / (length(path.way) * clamp(sampling, 0.01f, 64.0f)), (span.y - span.x) / 65536);
    path.steps = (span.y - span.x) / path.dz;
    path.thickness = density * path.dz * length(ray.direction);
    // Neighbouring pixels sample at different places within a step, which turns bands into fine grain.
    int2 p = convert_int2(pixel);
    path.jitter = (((p.x & 1) << 1 ^ (p.y & 1) * 3) + 0.5f) / 4;
    return path;
}

// Adds the fog on a path, after it has waited for some steps; see stagger.h.
static void follow(Blend *b, Path path, int wait, PARAMS) {
    float2 line = fog_line(FOG_ARGS);
    for (int i = -wait; i < path.steps && !is_opaque(b); i++) {
        if (i < 0) continue;
        float part = fmin(path.steps - i, 1.0f);
        float3 at = path.start + (i + path.jitter * part) * path.dz * path.way;
        float4 fog = fog_at(at, line, FOG_ARGS);
        if (fog.w == 0) continue;
        add_matter(b, fog.xyz * BRIGHTNESS(at), fmax(fog.w * path.thickness * part, 0.0f), path.z + (i + part / 2) * path.dz, part / 2 * path.dz);
    }
}

void march(Blend *b, float2 pixel, float end, VIEW_PARAMS, PARAMS) { follow(b, path_at(pixel, end, VIEW_ARGS, ARGS), 0, ARGS); }

#include "march.h"

kernel void volume(VIEW_PARAMS, PARAMS, write_only image2d_t picture BEHIND_PARAM) {
#ifdef CPU
    PIXEL;
#else // A work-item beyond the picture must reach the barriers too, so it repeats the ray at the edge.
    int2 p = min((int2)(get_global_id(0), get_global_id(1)), window - 1);
#endif
    Path path = path_at(convert_float2(p) + 0.5f, opaque_z(p, VIEW_ARGS BEHIND_ARG), VIEW_ARGS, ARGS);
#ifdef CPU
    int wait = 0;
#else
    local int farthest;
    int wait = steps_to_wait(path.steps > 0, path.start, path.way, path.dz, &farthest, VIEW_ARGS, FIELD_ARGS);
    if (get_global_id(0) >= window.x || get_global_id(1) >= window.y) return;
#endif
    Blend b = plain_blend();
    follow(&b, path, wait, ARGS);
    write_imagef(picture, p, (float4)(b.sum.xyz, 1 - b.clear));
}
