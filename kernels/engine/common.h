#pragma once

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

// Element i of a buffer as a float4, by the buffer's width. Missing components are 0, and w is `w`.
#define LOAD_1(p, i, w) (float4)((float)(p)[i], 0, 0, w)
#define LOAD_2(p, i, w) (float4)(convert_float2((p)[i]), 0, w)
#define LOAD_3(p, i, w) (float4)(convert_float3((p)[i]), w)
#define LOAD_4(p, i, w) convert_float4((p)[i])
#define LOAD_HALF_1(p, i, w) (float4)(vload_half(i, p), 0, 0, w)
#define LOAD_HALF_2(p, i, w) (float4)(vload_half2(i, p), 0, w)
#define LOAD_HALF_3(p, i, w) (float4)(vload_half4(i, p).xyz, w)
#define LOAD_HALF_4(p, i, w) vload_half4(i, p)
#define LOAD_PACKED(p, i, w) convert_float4(as_uchar4((p)[i]))
