// Orders a layer that marches rays among the view's other translucent layers. Its own order is exact.
// The includer includes blend.h, and defines PARAMS, ARGS and
//     void march(Blend *b, float2 pixel, float end, VIEW_PARAMS, PARAMS)
// which adds what lies before the camera's z `end`. Only pixels that have a profile are marched again.

#ifdef ORDERED

// Fills `own` with the layer's part of a pixel's profile.
void find_own_bins(float4 *own, int2 p, float4 range, float end, VIEW_PARAMS, PARAMS) {
    for (int i = 0; i < PROFILE_BINS; i++) own[i] = 0;
    Blend b = {(float4)0, 1, NOTING, own, 0, range};
    march(&b, convert_float2(p) + 0.5f, end, VIEW_ARGS, ARGS);
    for (int i = 1; i < PROFILE_BINS; i++) own[i].w = own[i - 1].w + own[i - 1].x;
}

kernel void enter(VIEW_PARAMS, PARAMS, ORDER_PARAMS BEHIND_PARAM) {
    PIXEL;
    float4 range = read_imagef(ranges, exact, p), own[PROFILE_BINS];
    if (!(range.w > 0)) return;
    find_own_bins(own, p, range, opaque_z(p, VIEW_ARGS BEHIND_ARG), VIEW_ARGS, ARGS);
    for (int i = 0; i < PROFILE_BINS; i++) add_to_bin(bins_at(p, window, profile) + i, own[i].xyz, 0.5f);
}

// Writes the part of the layer's picture that reaches the eye. An alpha below zero says that all of it does.
kernel void weigh(VIEW_PARAMS, PARAMS, ORDER_PARAMS, write_only image2d_t weighted BEHIND_PARAM) {
    PIXEL;
    float4 range = read_imagef(ranges, exact, p), own[PROFILE_BINS], sum = -1;
    if (range.w > 0) {
        float end = opaque_z(p, VIEW_ARGS BEHIND_ARG);
        find_own_bins(own, p, range, end, VIEW_ARGS, ARGS);
        Blend b = {(float4)0, 1, DIMMED, own, bins_at(p, window, profile), range};
        if (own[PROFILE_BINS - 1].w + own[PROFILE_BINS - 1].x > 0) march(&b, convert_float2(p) + 0.5f, end, VIEW_ARGS, ARGS);
        sum = b.sum;
    }
    write_imagef(weighted, p, sum);
}

#endif
