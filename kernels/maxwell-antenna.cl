// An antenna for maxwell.cl, beside a ball of glass.

#define INDEX ((get_global_id(2) * n + get_global_id(1)) * n + get_global_id(0))
#define HERE ((float3)(get_global_id(0), get_global_id(1), get_global_id(2)) + 0.5f)

// A cell that the ball's surface cuts gets its share of glass.
kernel void build(global float2 *material, int n, float radius, float index) {
    float share = clamp(0.5f + radius * n - distance(HERE, n * (float3)(0.44f - radius, 0.5f, 0.5f)), 0.0f, 1.0f);
    material[INDEX] = (float2)(mix(1, index * index, share), 0);
}

// A small ball of current, over a range of 7³ cells round the antenna. With a twist of 1 it turns in the plane of x and y.
kernel void radiate(global float4 *E, int n, float3 antenna, float dt, float phase, float strength, float twist) {
    float3 at = floor(n * antenna) + HERE - 3, d = at - n * antenna;
    int3 c = convert_int3_sat(at);
    if (any(c < 1 || c >= n)) return;
    float2 current = strength * (float2)(twist * cospi(2 * phase), sinpi(2 * phase));
    E[((size_t)c.z * n + c.y) * n + c.x].xy += dt * exp(-dot(d, d) / 2) * current;
}

// H.z times the distance, so that far waves show as well as near ones. It fades at the edge of a ball,
// and away from the plane of x and y, which opens the shells to the eye. The second number picks the colour,
// which is brighter in glass.
kernel void carve(global const float4 *H, global const float2 *material, global float2 *shape, int n, float absorber) {
    float3 d = (HERE - n / 2.0f) / (n / 2.0f - absorber / 2);
    float r = sqrt(d.x * d.x + d.y * d.y + d.z * d.z), out = d.z / (0.08f + 0.22f * r), rim = r * r * r * r / 0.6f;
    float fade = native_exp(-out * out - rim * rim);
    shape[INDEX] = (float2)(H[INDEX].z * r * n / 2 * fade, r / material[INDEX].x);
}
