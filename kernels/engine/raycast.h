// Draws an opaque thing by rays: one for each pixel, and four more where there is an edge.
// The includer defines PARAMS, ARGS and
//     float4 trace(Ray ray, VIEW_PARAMS, PARAMS)
// which gives the linear colour and the camera's z of the hit, or MISS.

kernel void cast(VIEW_PARAMS, PARAMS, global float4 *hits) {
    PIXEL;
    hits[p.y * window.x + p.x] = trace(world_ray(convert_float2(p) + 0.5f, VIEW_ARGS), VIEW_ARGS, ARGS);
}

float z_at(global const float4 *hits, int2 window, int2 p) {
    p = clamp(p, (int2)0, window - 1);
    return fmin(hits[p.y * window.x + p.x].w, 1e30f);
}

kernel void smooth(VIEW_PARAMS, PARAMS, global const float4 *hits, write_only image2d_t picture, write_only image2d_t depths) {
    PIXEL;
    float4 hit = hits[p.y * window.x + p.x], sum = hit.w < INFINITY ? (float4)(hit.xyz, 1) : (float4)0;
    // An edge is where z bends by more than a few pixels' width.
    float z = z_at(hits, window, p), bend = 0, nearest = z;
    for (int axis = 0; axis < 2; axis++) {
        int2 d = (int2)(1 - axis, axis);
        float before = z_at(hits, window, p - d), after = z_at(hits, window, p + d);
        bend = fmax(bend, fabs((before - z) + (after - z)));
        nearest = fmin(nearest, fmin(before, after));
    }
    if (bend > 4 * lens.sd / window.y * (orthographic(camera) ? 1 : nearest)) {
        sum = 0;
        for (int i = 0; i < 4; i++) {
            float2 offset = (float2)(2 * i + 1, i == 0 ? 5 : i == 1 ? 1 : i == 2 ? 7 : 3) / 8; // a rotated grid
            float4 part = trace(world_ray(convert_float2(p) + offset, VIEW_ARGS), VIEW_ARGS, ARGS);
            if (part.w < INFINITY) sum += (float4)(part.xyz, 1) / 4;
            hit.w = fmin(hit.w, part.w);
        }
    }
    write_imagef(picture, p, sum);
    write_imagef(depths, p, (float4)(sum.w > 0 ? to_depth(hit.w, camera, lens) : 1));
}
