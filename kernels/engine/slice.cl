// A plane through a 3D field. Its normal is a unit vector.

#include "clip.h"
#include "color.h"
#include "light.h"

#define PARAMS FIELD_PARAMS, COLOR_PARAMS, float3 normal, float at, int blocky, float16 clip
#define ARGS FIELD_ARGS, COLOR_ARGS, normal, at, blocky, clip

Hit trace(Ray ray, VIEW_PARAMS, PARAMS) {
    float z = (at - dot(normal, ray.origin)) / dot(normal, ray.direction);
    float3 room = 1e-4f * (high - low); // for a plane on one of the box's faces
    float2 span = through_kept_box(ray, low - room, high + room, clip);
    if (!(z >= span.x && z <= span.y)) return MISS;
    float3 p = to_cells(ray.origin + z * ray.direction, FIELD_ARGS);
    float4 color = blocky ? color_in(clamp(convert_int3(floor(p + 1e-3f)), (int3)0, cells - 1), cells, COLOR_ARGS) : color_at(p, cells, COLOR_ARGS);
    return color.w < 0.5f ? MISS : unlit(color.xyz, z * 1.0005f); // a little back, behind lines that lie in it
}

#include "raycast.h"
