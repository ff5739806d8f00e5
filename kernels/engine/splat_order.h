// Orders the points of splat.cl by depth, among themselves and among the view's other translucent layers.
// They are drawn three more times: for each pixel's range, for its profile, and with the weights that follow from that.

#define FRAGMENT_PARAMS POINT_PARAMS, COLOR_PARAMS, float16 lens, float opacity

// Starts a kernel that runs for each point, with its sprite s, its colour, and the camera's z.
#define POINT                                                        \
    Sprite s;                                                        \
    if (!place(&s, get_global_id(0), POINT_ARGS)) return;            \
    float4 color = color_of(get_global_id(0), COLOR_ARGS);           \
    float z = z_of(&s, camera, lens)

#define ALPHA_AT(x, y) clamp(color.w * coverage(&s, x, y) * opacity, 0.0f, 1.0f)

// The carries serve as working space. The bits of distances are in the same order as they are.
kernel void spread(FRAGMENT_PARAMS, global uint4 *carries) {
    POINT;
    EACH_PIXEL {
        volatile global uint *words = (volatile global uint *)(carries + y * window.x + x);
        float alpha = ALPHA_AT(x, y);
        if (!(alpha > 0)) continue;
        atomic_max(words, ~as_uint(z));
        atomic_max(words + 1, as_uint(z));
        if (alpha > 0.9995f) atomic_max(words + 2, ~as_uint(z));
    }
}

kernel void resolve_spread(int2 window, global uint4 *carries, write_only image2d_t spreads) {
    PIXEL;
    uint4 words = carries[p.y * window.x + p.x];
    carries[p.y * window.x + p.x] = 0;
    write_imagef(spreads, p, words.x ? (float4)(-as_float(~words.x), as_float(words.y), words.z ? -as_float(~words.z) : NO_RANGE.z, 1) : NO_RANGE);
}

kernel void enter(FRAGMENT_PARAMS, ORDER_PARAMS BEHIND_PARAM) {
    POINT;
    EACH_PIXEL {
        float alpha = ALPHA_AT(x, y);
        if (!(alpha > 0) || s.depth > OPAQUE_DEPTH((int2)(x, y))) continue;
        Slot slot = slot_of(z, 0, read_imagef(ranges, exact, (int2)(x, y)));
        if (!slot.hidden) add_to_bin(bins_at((int2)(x, y), window, profile) + slot.bin, moments_of(thickness_of(alpha), slot), dither_of(get_global_id(0)));
    }
}

kernel void weigh(FRAGMENT_PARAMS, ORDER_PARAMS, float4 gain, global uint2 *sums, global uint4 *carries BEHIND_PARAM) {
    POINT;
    EACH_PIXEL {
        float alpha = ALPHA_AT(x, y);
        if (!(alpha > 0) || s.depth > OPAQUE_DEPTH((int2)(x, y))) continue;
        alpha *= fragment_share((int2)(x, y), z, thickness_of(alpha), window, ORDER_ARGS);
        tally_add(TALLY(x, y), tally_round((float4)(color.xyz, 1) * gain * alpha, dither_of(get_global_id(0))));
    }
}

kernel void resolve_weights(global uint2 *sums, global uint4 *carries, ulong count, int2 window, float4 gain, write_only image2d_t weighted) {
    PIXEL;
    write_imagef(weighted, p, fmin(tally_take(TALLY(p.x, p.y)) * (1 / gain), BRIGHTEST));
}
