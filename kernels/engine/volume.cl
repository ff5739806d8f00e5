// A 3D field as a glowing, absorbing fog, integrated from front to back by Beer and Lambert's law.

#include "color.h"
#include "range.h"
#include "stagger.h"
#include "view.h"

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

kernel void volume(VIEW_PARAMS, FIELD_PARAMS, COLOR_PARAMS, float16 transfer, float density, float sampling,
#ifdef SOURCE_PARAMS
                   SOURCE_PARAMS,
#endif
                   write_only image2d_t picture BEHIND_PARAM) {
#ifdef CPU
    PIXEL;
#else // A work-item beyond the picture must reach the barriers too, so it repeats the ray at the edge.
    int2 p = min((int2)(get_global_id(0), get_global_id(1)), window - 1);
#endif
    Ray ray = world_ray(convert_float2(p) + 0.5f, VIEW_ARGS);
    float2 span = through_box(ray, low, high);
    span.y = fmin(span.y, from_depth(OPAQUE_DEPTH((2 * p + 1) * get_image_dim(picture) / (2 * window)), camera, lens));
    float3 light = 0, way = ray.direction * cell_density(FIELD_ARGS);
    float clear = 1, dz = fmax(1 / (length(way) * clamp(sampling, 0.01f, 64.0f)), (span.y - span.x) / 65536);
    float steps = (span.y - span.x) / dz, thickness = density * dz * length(ray.direction);
    float3 start = to_cells(ray.origin + span.x * ray.direction, FIELD_ARGS);
    // Neighbouring pixels sample at different places within a step, which turns bands into fine grain.
    float jitter = (((p.x & 1) << 1 ^ (p.y & 1) * 3) + 0.5f) / 4;
#ifdef RANGED
    float2 line = opacity_line((global const Range *)source_units);
#endif
#ifdef CPU
    int wait = 0;
#else
    local int farthest;
    int wait = steps_to_wait(steps > 0, start, way, dz, &farthest, VIEW_ARGS, FIELD_ARGS);
    if (get_global_id(0) >= window.x || get_global_id(1) >= window.y) return;
#endif
    for (int i = -wait; i < steps && clear > 0.002f; i++) {
        if (i < 0) continue;
        float part = fmin(steps - i, 1.0f);
        float3 at = start + (i + jitter * part) * dz * way;
#if defined(TRANSFER)
        float opacity = transferred(scalar_at(SOURCE_ARGS, cells, at), transfer);
        if (!(opacity > 0)) continue;
        float4 color = color_at(at, cells, COLOR_ARGS);
#elif defined(MAP)
        float4 element = element_at(at, cells, COLOR_ARGS);
        float opacity = map_position(element.x, COLOR_ARGS);
#ifdef DIVERGING
        opacity = fabs(2 * opacity - 1);
#endif
        if (!on_map(element.x, COLOR_ARGS)) opacity = !(LOG && element.x == -BY_UNITS.offset); // zero is empty space
        if (!(opacity > 0)) continue;
        float4 color = shade(element, COLOR_ARGS);
#elif defined(BY_TYPE)
        float opacity = 1;
        float4 color = color_at(at, cells, COLOR_ARGS);
#elif defined(RANGED)
        float opacity = fmax(scalar_at(SOURCE_ARGS, cells, at) * line.x + line.y, 0.0f);
        float4 color = constant_color;
#else
        float opacity = fmax(share_of(scalar_at(SOURCE_ARGS, cells, at), SOURCE_UNITS), 0.0f);
        float4 color = constant_color;
#endif
        float absorbed = clear * (1 - native_exp(-fmax(opacity * color.w * thickness * part, 0.0f)));
        light += absorbed * color.xyz;
        clear -= absorbed;
    }
    write_imagef(picture, p, (float4)(light, 1 - clear));
}
