// A square root and a reciprocal for numbers that are not denormal. NVIDIA's native_sqrt and native_recip spend
// more instructions on denormals, which is a tenth of the time of a kernel that sums over neighbours.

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
#else
float bare_sqrt(float x) { return native_sqrt(x); }

float bare_recip(float x) { return native_recip(x); }
#endif
