// One over the square root of eight numbers, none of them denormal. NVIDIA's native_rsqrt spends
// three more instructions on denormals, which is a fifth of a gravity kernel.

#pragma once

#if defined(__NV_CL_C_VERSION) && !defined(PORTABLE)
float bare_rsqrt(float x) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

float8 rsqrt8(float8 x) {
    return (float8)(bare_rsqrt(x.s0), bare_rsqrt(x.s1), bare_rsqrt(x.s2), bare_rsqrt(x.s3),
                    bare_rsqrt(x.s4), bare_rsqrt(x.s5), bare_rsqrt(x.s6), bare_rsqrt(x.s7));
}
#else
float8 rsqrt8(float8 x) { return native_rsqrt(x); }
#endif
