// Finds the particle under the cursor: the nearest whose radius covers it, else the closest
// within `reach` pixels. Each SPAN particles have a contest of their own.

#include "clip.h"
#include "contest.h"
#include "measure.h"
#include "view.h"

kernel void forget(global uint2 *picked) { picked[get_global_id(0)] = 0; }

kernel void pick(POSITION_TYPE position, float8 world, ulong count, SIZE_PARAMS, VIEW_PARAMS, float16 clip, float2 cursor, float reach, global uint2 *picked, int claiming) {
    size_t i = get_global_id(0);
    if (i >= count) return;
    float4 seen = camera_clip(camera, PLACE(POSITION, i));
    if (!in_front(seen, camera) || is_clipped(PLACE(POSITION, i), clip)) return;
    float apart = length((seen.xy / seen.w - cursor) * convert_float2(window) / 2);
    float radius = size_of(i, SIZE_ARGS) / seen.w / lens.sd * window.y / 2;
    if (apart <= radius) {
        contest(picked + i / SPAN, clamp(0.5f + 0.5f * seen.z / seen.w, 0.0f, 1.0f), i % SPAN, claiming);
    } else if (apart <= reach) {
        contest(picked + i / SPAN, 1 + apart, i % SPAN, claiming);
    }
}
