// Keeps the rays of a work-group in the same rows of a 3D field.
//
// A GPU serves neighbouring work-items together, and takes a turn for each cache line that they read. Rays
// that set out at once lie in a plane parallel to the face by which they entered, and behind a face of constant
// x each is in a row of its own. So each ray waits for a few steps, until the group lies in a plane that
// holds the x axis as nearly as it can. Waiting changes when a sample is taken, and never where.

#pragma once
#include "field.h"
#include "view.h"

// A distance along x counts this much beside one along y or z, since a cache line holds many cells of a row.
#define ALONG_ROWS (1.0f / 64)

// Rays that graze a face enter far apart, and to wait for them all would cost more than it saves.
#define LONGEST_WAIT 32

// Returns for how many steps a ray should wait. It starts at `start`, in cells, and each step takes it `dz` times
// `way` further. All work-items of the group must call this, also those whose ray `enters` nothing.
int steps_to_wait(bool enters, float3 start, float3 way, float dz, local int *farthest, VIEW_PARAMS, FIELD_PARAMS) {
    // The rays are to cross one plane together, which cuts the group's middle ray half way through the field.
    float2 group = (float2)(get_group_id(0), get_group_id(1)), size = (float2)(get_local_size(0), get_local_size(1));
    Ray middle = world_ray((group + 0.5f) * size, VIEW_ARGS);
    float2 span = through_box(middle, low, high);
    float3 point = to_cells(middle.origin + (span.x + span.y) / 2 * middle.direction, FIELD_ARGS);
    float3 normal = middle.direction * cell_density(FIELD_ARGS) * (float3)(ALONG_ROWS, 1, 1);
    float steps = dot(point - start, normal) / dot(way, normal) / dz;
    int to_plane = (int)floor(fmin(fmax(steps, -1e6f), 1e6f)); // This bounds NaN too.

    if (get_local_id(0) == 0 && get_local_id(1) == 0) *farthest = INT_MIN;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (enters) atomic_max(farthest, to_plane);
    barrier(CLK_LOCAL_MEM_FENCE);
    return enters ? min(*farthest - to_plane, LONGEST_WAIT) : 0;
}
