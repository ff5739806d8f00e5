// Loads for `tandem bench`, where it measures the device or the engine and not a simulation.

kernel void copy(global const float4 *from, global float4 *to) { to[get_global_id(0)] = from[get_global_id(0)]; }

kernel void nudge(global float *u, float by) { u[get_global_id(0)] += by; }

// A gyroid that fades towards the box's faces, so that rays go deep before they meet anything.
kernel void gyroid(global float *u, int n) {
    int3 c = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    float3 p = 2 * (convert_float3(c) + 0.5f) / n - 1, a = 4 * p;
    u[((size_t)c.z * n + c.y) * n + c.x] = dot(sinpi(a), cospi(a.yzx)) * exp(-1.5f * dot(p, p));
}
