// Loads for `tandem bench`, where it measures the device or the engine and not a simulation.

kernel void copy(global const float4 *from, global float4 *to) { to[get_global_id(0)] = from[get_global_id(0)]; }

kernel void nudge(global float *u, float by) { u[get_global_id(0)] += by; }

// A gyroid that fades towards the box's faces, so that rays go deep before they meet anything.
kernel void gyroid(global float *u, int n) {
    int3 c = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    float3 p = 2 * (convert_float3(c) + 0.5f) / n - 1, a = 4 * p;
    u[((size_t)c.z * n + c.y) * n + c.x] = dot(sinpi(a), cospi(a.yzx)) * exp(-1.5f * dot(p, p));
}

// Hills of spheres on a jittered lattice, which is 4 × 1 × 4 before the hills bend it. w is the height within it.
kernel void dunes(global float4 *pos, int n) {
    int i = get_global_id(0), tall = (int)ceil(cbrt(n / 16.0f)), wide = 4 * tall;
    float3 jitter = convert_float3((uint3)(3518319155u, 2882110345u, 2360945575u) * (uint)i >> 8) * 0x1p-24f;
    float3 p = ((float3)(i % wide, i / wide / wide, i / wide % wide) + 0.6f * jitter) / tall - (float3)(2, 0, 2);
    pos[i] = (float4)(p.x, p.y * (0.55f + 0.45f * sinpi(1.1f * p.x) * cospi(0.9f * p.z)), p.z, p.y);
}
