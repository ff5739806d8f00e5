#define EDITS 0 // the test counts its edits here

kernel void turn(global float4 *pos, int step) {
    float angle = get_global_id(0) + step % 628 / 100.0f + EDITS;
    pos[get_global_id(0)] = (float4)(cos(angle), sin(angle), 0, 1);
}

kernel void ramp(write_only image2d_t picture, int step) {
    write_imagef(picture, (int2)(get_global_id(0), get_global_id(1)), step % 64 / 64.0f);
}
