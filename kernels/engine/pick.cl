// Finds the particle under the cursor: the nearest whose radius covers it, else the closest
// within `reach` pixels.

#include "contest.h"
#include "measure.h"
#include "view.h"

kernel void forget(global uint2 *picked) { picked[0] = 0; }

kernel void pick(POSITION_TYPE position, ulong count, SIZE_PARAMS, VIEW_PARAMS, float2 cursor, float reach, global uint2 *picked, int claiming) {
    size_t i = get_global_id(0);
    if (i >= count) return;
    float4 clip = camera_clip(camera, POSITION_LOAD(i, 0).xyz);
    if (!(fabs(clip.z) < clip.w)) return;
    float apart = length((clip.xy / clip.w - cursor) * convert_float2(window) / 2);
    float radius = size_of(i, SIZE_ARGS) / clip.w / lens.sd * window.y / 2;
    if (apart <= radius) {
        contest(picked, 0.5f + 0.5f * clip.z / clip.w, i, claiming);
    } else if (apart <= reach) {
        contest(picked, 1 + apart, i, claiming);
    }
}
