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

// The same as a vector of four T, for the types that a float cannot hold. Missing components are 0.
#define LOAD_AS_1(T, p, i) (T##4)((T)(p)[i], (T##3)0)
#define LOAD_AS_2(T, p, i) (T##4)(convert_##T##2((p)[i]), (T##2)0)
#define LOAD_AS_3(T, p, i) (T##4)(convert_##T##3((p)[i]), (T)0)
#define LOAD_AS_4(T, p, i) convert_##T##4((p)[i])

// The index of a cell in a field of `cells`. Rows are numbered in 32 bits, which is quicker on a GPU, and
// internal/plan/limits.go refuses a field with more. FEW_CELLS says that 32 bits number the cells too.
#define ROW_INDEX(c) ((uint)(c).z * (uint)cells.y + (uint)(c).y)
#ifdef FEW_CELLS
#define CELL_INDEX(c) (ROW_INDEX(c) * (uint)cells.x + (uint)(c).x)
#else
#define CELL_INDEX(c) ((ulong)ROW_INDEX(c) * (uint)cells.x + (uint)(c).x)
#endif

// A power of two that brings a vector to where its squares neither overflow nor underflow.
float tamer(float3 v) {
    float largest = fmax(fmax(fabs(v.x), fabs(v.y)), fabs(v.z));
    return largest > 0x1p40f ? 0x1p-80f : largest < 0x1p-40f ? 0x1p80f : 1;
}

float safe_length(float3 v) {
    float factor = tamer(v);
    v *= factor;
    return sqrt(dot(v, v)) * (factor == 1 ? 1 : factor < 1 ? 0x1p80f : 0x1p-80f);
}

// One number of an element: a component, or for PICK and -1 its length, which leaves out w.
#define COMPONENT(v, component) ((component) == 0 ? (v).x : (component) == 1 ? (v).y : (component) == 2 ? (v).z : (v).w)
#define PICK(v, component) ((component) < 0 ? safe_length((v).xyz) : COMPONENT(v, component))

#ifdef __IMAGE_SUPPORT__
constant sampler_t exact = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
#endif
#define READ_2D_AS(T, read, image, c) convert_##T##4(read(image, exact, (c).xy))
#define READ_3D_AS(T, read, image, c) convert_##T##4(read(image, exact, (int4)((c).xyz, 0)))
#define READ_2D(read, image, c) READ_2D_AS(float, read, image, c)
#define READ_3D(read, image, c) READ_3D_AS(float, read, image, c)
