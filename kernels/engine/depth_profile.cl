// Begins and ends the sums of depth_profile.h, to which the layers' kernels add in between.

#include "depth_profile.h"

kernel void clear(int2 window, ORDER_PARAMS) {
    PIXEL;
    if (!(read_imagef(ranges, exact, p).w > 0)) return;
    for (int i = 0; i < PROFILE_BINS; i++) bins_at(p, window, profile)[i] = 0;
}

// With DRAWN, OpenGL has summed its own layers: each moment in two images, of four bins each.
#ifdef DRAWN
#define DRAWN_PARAMS                                                                                        \
    , read_only image2d_t drawn0, read_only image2d_t drawn1, read_only image2d_t drawn2, read_only image2d_t drawn3, \
        read_only image2d_t drawn4, read_only image2d_t drawn5
#define DRAWN_BINS(front, back) (float8)(read_imagef(front, exact, p), read_imagef(back, exact, p))
#else
#define DRAWN_PARAMS
#define DRAWN_BINS(front, back) (float8)0
#endif

kernel void finish(int2 window, ORDER_PARAMS DRAWN_PARAMS) {
    PIXEL;
    if (!(read_imagef(ranges, exact, p).w > 0)) return;
    float drawn[3][PROFILE_BINS], before = 0;
    vstore8(DRAWN_BINS(drawn0, drawn1), 0, drawn[0]);
    vstore8(DRAWN_BINS(drawn2, drawn3), 0, drawn[1]);
    vstore8(DRAWN_BINS(drawn4, drawn5), 0, drawn[2]);
    global uint4 *bins = bins_at(p, window, profile);
    for (int i = 0; i < PROFILE_BINS; i++) {
        // What has overflowed is taken as spread evenly.
        float3 moments = bins[i].w ? (float3)(1, 0.5f, 1.0f / 3) * (0x1p32f / PROFILE_UNIT) : convert_float3(bins[i].xyz) / PROFILE_UNIT;
        moments += (float3)(drawn[0][i], drawn[1][i], drawn[2][i]);
        bins[i] = as_uint4((float4)(moments, before));
        before += moments.x;
    }
}
