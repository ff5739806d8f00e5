// What `tandem doctor` and the sharing trial run. The host knows the answers.

kernel void add(global const uint *a, global const uint *b, global uint *sum) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}

kernel void pattern(global uchar4 *out, uint salt) {
    uint i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    out[i] = convert_uchar4((uint4)(get_global_id(0), get_global_id(1), salt, 255));
}

#ifdef __IMAGE_SUPPORT__
kernel void paint(write_only image2d_t out, uint salt) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, p, (float4)(p.x, p.y, salt, 255) / 255);
}
#endif
