// Every header function and macro that the first release's manual showed, with what it gave. blocks.toml walks a grid.
#include "tandem/boundary.h"
#include "tandem/camera.h"
#include "tandem/grid.h"
#include "tandem/interpolate.h"
#include "tandem/noise.h"
#include "tandem/random.h"

#define IS(value, want) if (checks++, !(fabs((float)(value) - (want)) < 1e-3f)) *wrong = checks

// The fields are 4 x 1 cells that hold 0, 1, 4 and 9. `wrong` gets the number of the last check that fails.
kernel void call(global int *wrong, global const float *one, global const float2 *two, global const float4 *four) {
    int checks = 0;
    IS(boundary_cell(-2, 3, BOUNDARY_WRAP), 1);
    IS(boundary_cell(-2, 3, BOUNDARY_CLAMP), 0);
    IS(boundary_cell(3, 3, BOUNDARY_MIRROR), 2);
    IS(boundary_index_2d((int2)(-1, 1), (int2)(3, 2), BOUNDARY_WRAP), 5);
    IS(boundary_index_3d((int3)(-1, 1, 1), (int3)(3, 2, 2), BOUNDARY_WRAP), 11);
    IS(boundary_wrap((float3)5, (float3)1, (float3)4).z, 2);
    IS(boundary_wrap_2d((float2)5, (float2)1, (float2)4).y, 2);
    IS(boundary_shortest((float3)3, (float3)4).z, -1);
    IS(boundary_shortest_2d((float2)3, (float2)4).y, -1);
    float3 p = 5, v = 2;
    boundary_bounce(&p, &v, (float3)0, (float3)4, 0.5f);
    IS(10 * p.z + v.z, 34);
    float2 q = 5, w = 2;
    boundary_bounce_2d(&q, &w, (float2)0, (float2)4, 0.5f);
    IS(10 * q.y + w.y, 34);

    float16 camera = (float16)(2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 1, 0, 0, 1);
    IS(camera_clip(camera, (float3)3).x, 7);
    IS(camera_plane_point(camera, (int2)8, (float2)6).x, -0.25f);

    int3 size = (int3)(4, 1, 1);
    float3 at = (float3)(2, 0.5f, 0.5f);
    IS(interpolate_2d_float(one, size.xy, at.xy, BOUNDARY_CLAMP), 2.5f);
    IS(interpolate_2d_float2(two, size.xy, at.xy, BOUNDARY_CLAMP).x, 2.5f);
    IS(interpolate_2d_float4(four, size.xy, at.xy, BOUNDARY_CLAMP).x, 2.5f);
    IS(interpolate_3d_float(one, size, at, BOUNDARY_CLAMP), 2.5f);
    IS(interpolate_3d_float2(two, size, at, BOUNDARY_CLAMP).x, 2.5f);
    IS(interpolate_3d_float4(four, size, at, BOUNDARY_CLAMP).x, 2.5f);
    IS(interpolate_cubic_2d_float(one, size.xy, at.xy, BOUNDARY_CLAMP), 2.25f);
    IS(interpolate_cubic_2d_float2(two, size.xy, at.xy, BOUNDARY_CLAMP).x, 2.25f);
    IS(interpolate_cubic_2d_float4(four, size.xy, at.xy, BOUNDARY_CLAMP).x, 2.25f);
    IS(interpolate_cubic_3d_float(one, size, at, BOUNDARY_CLAMP), 2.25f);
    IS(interpolate_cubic_3d_float2(two, size, at, BOUNDARY_CLAMP).x, 2.25f);
    IS(interpolate_cubic_3d_float4(four, size, at, BOUNDARY_CLAMP).x, 2.25f);

    // A seed must go on giving the same world.
    float3 place = (float3)(0.3f, 1.6f, -2.2f);
    IS(noise_value(7, place), 0.0987f);
    IS(noise_gradient(7, place).x, 0.4194f);
    IS(noise_fractal(7, place, 3), 0.0225f);
    IS(noise_curl(7, place).y, 0.1505f);
    IS(philox4x32((uint4)0, (uint2)0).x == 0x6627E8D5, 1);
    IS(random_bits(7, 1, 2, 3).x % 10000, 1927);
    IS(random_uniform(7, 1, 2, 3).y, 0.3554f);
    IS(random_normal(7, 1, 2, 3).z, -1.3562f);
    IS(random_direction(7, 1, 2, 3).x, -0.5910f);
}
