// The light in a volume, which has fog_at. A grid of `nodes`, whose outer ones lie on the faces of the volume's
// box, holds in x the share of the light that the fog lets through, and in y the share that the opaque layers do.

#ifndef SHADOWS
#define SUNLIGHT_PARAMS
#define SUNLIGHT_ARGS
#define BRIGHTNESS(at) 1
#else
#include "shadow_map.h"

#define SUNLIGHT_PARAMS , global const float2 *sunlight, int3 nodes, float shadows
#define SUNLIGHT_ARGS , sunlight, nodes, shadows
#define BRIGHTNESS(at) brightness(at, cells SUNLIGHT_ARGS)

#define NODE(grid, c) grid[((c).z * cells.y + (c).y) * cells.x + (c).x]

// Interpolates the grid, whose nodes it calls cells, at a share of the box.
float2 sunlight_at(float3 share, global const float2 *sunlight, int3 cells) {
    float3 p = share * convert_float3(cells - 1) + 0.5f;
    CORNERS_ROUND(float2, NODE, sunlight, p);
    return TRILINEAR(AS_IT_IS);
}

// The factor on the fog's colour at a place in cells. A quarter of the light comes from all round.
float brightness(float3 at, int3 cells SUNLIGHT_PARAMS) {
    float2 light = sunlight_at(at / convert_float3(cells), sunlight, nodes);
    return 1 - 0.75f * shadows * (1 - light.x * light.y);
}

kernel void light_nodes(FOG_PARAMS, SHADOW_PARAMS, global float2 *sunlight, int3 nodes) {
    int3 node = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    if (node.x >= nodes.x || node.y >= nodes.y) return;
    Ray ray = {mix(low, high, convert_float3(node) / convert_float3(nodes - 1)), -fine_lens.s89a};
    float2 span = through_kept_box(ray, low, high, clip), line = fog_line(FOG_ARGS);
    // A step is half the way from one node to the next.
    float steps = span.x < span.y ? ceil(2 * (span.y - span.x) * length(ray.direction * convert_float3(nodes) / (high - low))) : 0;
    float step = (span.y - span.x) / steps, thickness = 0;
    for (int i = 0; i < steps && thickness < THICKEST; i++) {
        float3 at = to_cells(ray.origin + (span.x + (i + 0.5f) * step) * ray.direction, FIELD_ARGS);
        thickness += fmax(fog_at(at, line, FOG_ARGS).w * density * step, 0.0f);
    }
    float spacing = length((high - low) / convert_float3(nodes)) / 2;
    sunlight[(node.z * nodes.y + node.y) * nodes.x + node.x] = (float2)(exp(-thickness), lit_share_round(ray.origin, spacing, SHADOW_ARGS));
}

// Takes the volume's shadow out of the light of the surfaces that shade.cl has found.
kernel void dim(VIEW_PARAMS, FIELD_PARAMS, float16 fine_lens, global const float2 *sunlight, int3 nodes, global const float4 *seen, global float2 *exposed) {
    PIXEL;
    float z = seen[p.y * window.x + p.x].w;
    Ray sight = world_ray(convert_float2(p) + 0.5f, VIEW_ARGS), ray = {sight.origin + z * sight.direction, -fine_lens.s89a};
    float2 span = through_box(ray, low, high);
    if (z > 0 && span.x < span.y) exposed[p.y * window.x + p.x].x *= sunlight_at((ray.origin + span.x * ray.direction - low) / (high - low), sunlight, nodes).x;
}
#endif
