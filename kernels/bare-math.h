// Roots and reciprocals of numbers that are not denormal. NVIDIA's native_ functions spend more instructions on
// denormals, which is a fifth of a gravity kernel, and a tenth of one that sums over neighbours.

#pragma once

#if defined(__NV_CL_C_VERSION) && !defined(PORTABLE)
float bare_sqrt(float x) {
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

float bare_recip(float x) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

float bare_rsqrt(float x) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

float8 rsqrt8(float8 x) {
    return (float8)(bare_rsqrt(x.s0), bare_rsqrt(x.s1), bare_rsqrt(x.s2), bare_rsqrt(x.s3),
                    bare_rsqrt(x.s4), bare_rsqrt(x.s5), bare_rsqrt(x.s6), bare_rsqrt(x.s7));
}
#else
float bare_sqrt(float x) { return native_sqrt(x); }

float bare_recip(float x) { return native_recip(x); }

float8 rsqrt8(float8 x) { return native_rsqrt(x); }
#endif
