// Where a 3D field crosses a level.

#include "color.h"
#include "view.h"

#define PARAMS FIELD_PARAMS, COLOR_PARAMS, SOURCE_TYPE source, float level, float sampling
#define ARGS FIELD_ARGS, COLOR_ARGS, source, level, sampling

float4 trace(Ray ray, VIEW_PARAMS, PARAMS) {
    float2 span = through_box(ray, low, high, camera, lens);
    if (!(span.x < span.y)) return MISS;
    float3 density = cell_density(FIELD_ARGS);
    float3 start = to_cells(ray.origin + span.x * ray.direction, FIELD_ARGS), way = ray.direction * density * (span.y - span.x);
    int steps = clamp((int)ceil(length(way) * sampling), 1, 1 << 16), i = 1;
    way /= steps;
    float before = scalar_at(source, cells, start) - level, after = 0;
    for (; i <= steps; i++, before = after) {
        after = scalar_at(source, cells, start + i * way) - level;
        if ((before < 0) != (after < 0) && isfinite(before - after)) break;
    }
    if (i > steps) return MISS;

    float near = i - 1, far = i;
    for (int k = 0; k < 4; k++) {
        float middle = (near + far) / 2, value = scalar_at(source, cells, start + middle * way) - level;
        if ((value < 0) == (before < 0)) {
            near = middle, before = value;
        } else {
            far = middle, after = value;
        }
    }
    float at = mix(near, far, fmin(fmax(before / (before - after), 0.0f), 1.0f));
    float3 p = start + at * way, gradient = 0;
    for (int axis = 0; axis < 3; axis++) {
        float3 d = (float3)(axis == 0, axis == 1, axis == 2);
        gradient += d * (scalar_at(source, cells, p + d / 2) - scalar_at(source, cells, p - d / 2));
    }
    float3 color = color_at(p, cells, COLOR_ARGS).xyz;
    return (float4)(lit(color, turn_to_view(lens, gradient * density), turn_to_view(lens, ray.direction)), mix(span.x, span.y, at / steps));
}

#include "raycast.h"
