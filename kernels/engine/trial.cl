// What `tandem doctor` and the sharing trial run. The host knows the answers.

kernel void add(global const uint *a, global const uint *b, global uint *sum) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}

#define PIXEL (int2)(get_global_id(0), get_global_id(1))
#define INDEX (get_global_id(1) * get_global_size(0) + get_global_id(0))

uchar4 pattern(uint salt) {
    uint level = get_global_id(0) + 7 * get_global_id(1) + salt;
    return convert_uchar4((level + (uint4)(0, 64, 128, 192)) & 255u);
}

kernel void write_buffer(global uchar4 *out, uint salt) { out[INDEX] = pattern(salt); }

kernel void read_buffer(global const uchar4 *in, global uchar4 *seen) { seen[INDEX] = in[INDEX]; }

#ifdef __IMAGE_SUPPORT__
constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

kernel void write_texture(write_only image2d_t out, uint salt) { write_imagef(out, PIXEL, convert_float4(pattern(salt)) / 255); }

kernel void read_texture(read_only image2d_t in, global uchar4 *seen) { seen[INDEX] = convert_uchar4_sat_rte(255 * read_imagef(in, exact, PIXEL)); }
#endif
