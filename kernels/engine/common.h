#pragma once

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

// Element i of a buffer as a float4, by the buffer's width. Missing components are 0, and w is `absent`.
#define LOAD_1(p, i, absent) (float4)((float)(p)[i], 0, 0, absent)
#define LOAD_2(p, i, absent) (float4)(convert_float2((p)[i]), 0, absent)
#define LOAD_3(p, i, absent) (float4)(convert_float3((p)[i]), absent)
#define LOAD_4(p, i, absent) convert_float4((p)[i])
#define LOAD_HALF_1(p, i, absent) (float4)(vload_half(i, p), 0, 0, absent)
#define LOAD_HALF_2(p, i, absent) (float4)(vload_half2(i, p), 0, absent)
#define LOAD_HALF_3(p, i, absent) (float4)(vload_half4(i, p).xyz, absent)
#define LOAD_HALF_4(p, i, absent) vload_half4(i, p)
#define LOAD_PACKED(p, i, absent) convert_float4(as_uchar4((p)[i]))

// One number of an element: a component, or for -1 its length, which leaves out w.
#define PICK(v, component) \
    ((component) < 0 ? sqrt(dot((v).xyz, (v).xyz)) : (component) == 0 ? (v).x : (component) == 1 ? (v).y : (component) == 2 ? (v).z : (v).w)

#ifdef __IMAGE_SUPPORT__
constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#endif
#define READ_2D(read, image, c) convert_float4(read(image, exact, (c).xy))
#define READ_3D(read, image, c) convert_float4(read(image, exact, (int4)((c).xyz, 0)))
