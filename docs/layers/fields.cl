// Fields for the examples, each a formula of the place, from -1 to 1 along every axis.

float3 place(void) {
    float3 cell = (float3)(get_global_id(0), get_global_id(1), get_global_id(2));
    return 2 * (cell + 0.5f) / (float3)(get_global_size(0), get_global_size(1), get_global_size(2)) - 1;
}

#define HERE ((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0))

kernel void ripples(global float *u, float time) {
    float2 p = place().xy * (float2)(3, 2);
    float a = distance(p, (float2)(-1.2f, 0.6f)), b = distance(p, (float2)(-1.2f, -0.6f));
    u[HERE] = cospi(5 * a - time) * rsqrt(1 + 2 * a) + cospi(5 * b - time) * rsqrt(1 + 2 * b);
}

float hill(float2 p, float x, float y, float width) { return exp(-dot(p - (float2)(x, y), p - (float2)(x, y)) / (width * width)); }

kernel void hills(global float *h) {
    float2 p = place().xy * (float2)(3, 2);
    h[HERE] = hill(p, -1.2f, 0.6f, 0.9f) + 0.7f * hill(p, 1.5f, 0.8f, 0.6f) - 0.6f * hill(p, 0.5f, -0.6f, 0.8f) + 0.35f * hill(p, -1.6f, -1.1f, 0.5f);
}

float2 vortex(float2 p, float x, float y) {
    float2 d = p - (float2)(x, y);
    return (float2)(-d.y, d.x) / (dot(d, d) + 0.3f);
}

kernel void vortices(global float2 *velocity) {
    float2 p = place().xy * (float2)(3, 2);
    velocity[HERE] = (float2)(0.25f, 0) + vortex(p, -1.4f, 0.5f) - vortex(p, 0, -0.6f) + 0.8f * vortex(p, 1.6f, 0.4f);
}

// Hydrogen's 4d orbital, with its axis along y.
kernel void orbital(global float *psi) {
    float3 p = 32 * place();
    float r = length(p);
    psi[HERE] = (3 * p.y * p.y - r * r) * (12 - r) * exp(-r / 4) / 90;
}

// A vortex ring with swirl, bent into five waves.
kernel void ring(global float4 *velocity) {
    float3 p = place();
    float turn = atan2(p.z, p.x);
    float3 out = (float3)(cos(turn), 0, sin(turn)), round = (float3)(-out.z, 0, out.x);
    float2 d = (float2)(length(p.xz) - 0.55f - 0.03f * sin(5 * turn), p.y * 0.6f - 0.04f * cos(5 * turn));
    float core = length(p.xz) / (dot(d, d) + 0.03f) * exp(-3 * dot(d, d));
    velocity[HERE] = (float4)(core * (d.y * out - (float3)(0, d.x, 0) + 0.05f * round), 0);
}

kernel void hoop(global float4 *hoop) {
    float turn = 2.0f * get_global_id(0) / get_global_size(0);
    hoop[HERE] = (float4)(0.36f * cospi(turn), 0, 0.36f * sinpi(turn), 1);
}

// The hills, with octaves of ridges on them.
kernel void island(global float *h) {
    float2 p = place().xy * (float2)(3.2f, 2);
    float height = hill(p, -1.1f, 0.3f, 1.3f) + 0.8f * hill(p, 1.5f, 0.1f, 1.0f) - 0.3f;
    for (float size = 0.1f; size > 0.003f; size *= 0.55f) {
        height += size * (1 - 2 * fabs(sin(2 * p.x + sin(1.7f * p.y)) * cos(1.9f * p.y)));
        p = 1.8f * (float2)(0.8f * p.x - 0.6f * p.y, 0.6f * p.x + 0.8f * p.y) + 1;
    }
    h[HERE] = height;
}
