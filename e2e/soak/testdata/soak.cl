#define EDITS 0 // the test counts its edits here

kernel void turn(global float4 *pos, int step) {
    float angle = get_global_id(0) + step % 628 / 100.0f + EDITS;
    pos[get_global_id(0)] = (float4)(cos(angle), sin(angle), 0, 1);
}

// It is opaque. A reload that met an alpha of 0 would build one more kernel, to look for any other alpha,
// and the count of objects would depend on timing.
kernel void ramp(write_only image2d_t picture, int step) {
    write_imagef(picture, (int2)(get_global_id(0), get_global_id(1)), (float4)((float3)(step % 64 / 64.0f), 1));
}
