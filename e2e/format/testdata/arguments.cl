// Kernels in the styles of other people's programs. Most copy what they are given to out.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

typedef float real;
typedef real real_again;
typedef unsigned short index_t;
typedef float4 body;
typedef image2d_t texture;
typedef global float *floats;
typedef enum { OFF, SLOW, FAST } pace;
typedef struct { char tag; double weight; short count; float3 wind; uchar flag; float time; } Mixed;
struct Inner { uchar a; int b; };
typedef struct { char first; struct Inner inner; short list[3]; float last; } Nested;
typedef struct __attribute__((packed)) { char a; int b; short c; double d; } Packed;
typedef struct { float table[70]; int step; } Large;
typedef struct { int width, height; } image_info;

__kernel void group_sums(__global const float *in, __global double *out, __local float *tile) {
    tile[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        for (int i = 0; i < get_local_size(0); i++) out[get_group_id(0)] += tile[i];
}

kernel void weigh(constant float *weights, global const float *restrict in, global double *out) {
    out[get_global_id(0)] = weights[get_global_id(0) % 2] * in[get_global_id(0)];
}

void list_mixed(Mixed m, global double *out) {
    vstore8((double8)(m.tag, m.weight, m.count, m.wind.x, m.wind.y, m.wind.z, m.flag, m.time), 0, out);
}
kernel void by_value(Mixed m, global double *out, int step) { list_mixed(m, out + 8 * step); }
kernel void by_constant(constant Mixed *m, global double *out, int step) { list_mixed(*m, out + 8 * step); }
kernel void by_global(global const Mixed *m, global double *out, int step) { list_mixed(*m, out + 8 * step); }
kernel void by_writable(global Mixed *m, global double *out, int step) {
    list_mixed(*m, out + 8 * step);
    m->tag = 99;
}

kernel void layouts(Nested n, Packed p, image_info info, global double *out) {
    vstore8((double8)(n.first, n.inner.a, n.inner.b, n.list[0], n.list[1], n.list[2], n.last, info.height), 0, out);
    vstore4((double4)(p.a, p.b, p.c, p.d), 2, out);
}

kernel void large(constant Large *l, global const float *gain, global double *out, int step) {
    out[step] = *gain * (l->table[0] + l->table[69] + l->step);
}

kernel void plain(char c, unsigned char uc, short s, unsigned u, ulong big, double d, float3 v, int2 pair, float16 all, global double *out) {
    vstore8((double8)(c, uc, s, u, big % 1000, d, v.x, v.z), 0, out);
    vstore4((double4)(pair.x, pair.y, all.s0, all.sf), 2, out);
}

kernel void aliases(real_again r, index_t i, global const body *bodies, pace p, global double *out) {
    vstore4((double4)(r, i, bodies[1].w, p), 0, out);
}

kernel void hidden_pointer(floats in, global double *out) { out[0] = in[7]; }
kernel void hidden_image(texture flat) {}

kernel void add(global const float *a, global const float *b, global float *sum) {
    sum[get_global_id(0)] = a[get_global_id(0)] + b[get_global_id(0)];
}

// PoCL renames whatever shares its name with a built-in function.
kernel void mix(global double *dot, float length, int step, float min) { dot[step] = length + min; }

kernel void sizes(global double *out) {
    if (get_global_id(0) + get_global_id(1) == 0)
        vstore4((double4)(get_global_size(0), get_global_size(1), get_local_size(0), get_work_dim()), 0, out);
}

__attribute__((reqd_work_group_size(4, 1, 1))) kernel void in_fours(global double *out) { out[get_global_id(0)] = get_local_size(0); }

kernel void sample(read_only image2d_t picture, sampler_t how, float2 at, global double *out, int i) { out[i] = read_imagef(picture, how, at).x; }

kernel void paint(write_only image2d_t picture) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(picture, p, (float4)(p.x, p.y, 7, 255) / 255);
}

kernel void unpack(read_only image3d_t volume, global double *out) {
    int4 p = (int4)(get_global_id(0), get_global_id(1), get_global_id(2), 0);
    out[(p.z * get_global_size(1) + p.y) * get_global_size(0) + p.x] = read_imageui(volume, p).x;
}

kernel void widen(global const half *in, global const float3 *three, global double *out) {
    out[get_global_id(0)] = vload_half(get_global_id(0), in) + three[get_global_id(0)].z;
}
