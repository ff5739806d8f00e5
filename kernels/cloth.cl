// A square of cloth as n × n masses on springs. Its first row hangs from a rail. y is up, and the wind blows along x.
// Forces are per unit of mass. pos.w is the largest stretch of a mass's threads, as a share of their length.

#include "tandem/noise.h"

// The cloth starts level, and gathered into pleats as a curtain is.
kernel void spread(global float4 *pos, global float4 *color, int n, float spacing) {
    int x = get_global_id(0), y = get_global_id(1);
    float2 across = 0, whole = 0;
    for (int k = 0; k < n - 1; k++) {
        float slope = 0.75f * cospi(10 * (k + 0.5f) / (n - 1));
        whole += spacing * (float2)(cos(slope), sin(slope));
        if (k < x) across = whole;
    }
    pos[y * n + x] = (float4)(y * spacing - 0.85f, 0.62f + across.y, across.x - whole.x / 2, 0);

    // Crimson, with gold bands near the hem.
    float2 edge = 0.5f - fabs((float2)(x, y) / (n - 1) - 0.5f);
    float band = 1 - smoothstep(0.018f, 0.028f, fabs(fmin(edge.x, edge.y) - 0.07f));
    color[y * n + x] = mix((float4)(0.8f, 0.1f, 0.2f, 1), (float4)(1, 0.78f, 0.35f, 1), band);
}

// The ball goes towards the mouse, and then back. ball[1] is its velocity.
kernel void carry(global float4 *ball, float dt, float3 mouse, int buttons) {
    float3 v = 8 * ((buttons & 1 ? mouse : (float3)0) - ball[0].xyz);
    ball[1].xyz = v / fmax(1.0f, length(v) / 2);
    ball[0].xyz += ball[1].xyz * dt;
}

// The air's velocity at each mass, in gusts that drift downwind. It changes slowly, so few steps run this.
kernel void blow(global const float4 *pos, global float4 *air, ulong seed, float time, float wind, float gusts) {
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float3 eddy = noise_curl(seed, 0.9f * pos[i].xyz - (float3)(1.5f * time, 0, 0));
    air[i].xyz = wind * ((float3)(1, 0.2f + 0.2f * sin(0.9f * time - 2), 0) + 0.6f * gusts * eddy);
}

float3 at(global const float4 *field, int x, int y, int n) { return field[clamp(y, 0, n - 1) * n + clamp(x, 0, n - 1)].xyz; }

// How the cloth curves at a mass, along one thread. It is straight at the thread's ends.
float3 curve(global const float4 *pos, int i, int stride, int place, int n) {
    return place > 0 && place < n - 1 ? pos[i - stride].xyz - 2 * pos[i].xyz + pos[i + stride].xyz : (float3)0;
}

kernel void pull(global const float4 *pos, global const float4 *vel, global float4 *next_pos, global float4 *next_vel,
                 global const float4 *air, global const float4 *ball, int n, float spacing, float dt, float gravity,
                 float sound, float shear, float bending, float damping, float drag, float ball_radius) {
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    if (x >= n || y >= n) return;
    float3 p = pos[i].xyz, v = vel[i].xyz, a = (float3)(0, -gravity, 0);
    float frequency = sound / spacing, stretch = 0;

    // Stiff springs along the threads, and weak ones across the diagonals.
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++) {
            if ((!dx && !dy) || (uint)(x + dx) >= n || (uint)(y + dy) >= n) continue;
            bool diagonal = dx && dy;
            float3 d = pos[i + dy * n + dx].xyz - p, parting = (vel[i + dy * n + dx].xyz - v) * d;
            float span = sqrt(d.x * d.x + d.y * d.y + d.z * d.z + 1e-20f), extra = span - (diagonal ? M_SQRT2_F : 1) * spacing;
            float tension = frequency * (frequency * extra + damping * (parting.x + parting.y + parting.z) / span);
            a += d * ((diagonal ? shear : 1) * tension / span);
            if (!diagonal && extra > stretch) stretch = extra;
        }
    float3 bend = 0;
    for (int k = -1; k <= 1; k++) bend += (k ? 1 : -2) * (curve(pos, i + k, 1, x + k, n) + curve(pos, i + k * n, n, y + k, n));
    a -= bending / (spacing * spacing * spacing * spacing) * bend;

    // The air presses on the cloth's face, and rubs a little along it.
    float3 normal = normalize(cross(at(pos, x + 1, y, n) - at(pos, x - 1, y, n), at(pos, x, y + 1, n) - at(pos, x, y - 1, n)));
    float3 flow = air[i].xyz - v;
    a += drag * length(flow) * (dot(flow, normal) * normal + 0.06f * flow);

    v = y > 0 ? v + a * dt : (float3)0;
    p += v * dt;

    // The ball stops what would enter it, with Coulomb's friction.
    float3 out = p - ball[0].xyz;
    if (y > 0 && dot(out, out) < ball_radius * ball_radius) {
        out = normalize(out);
        float impact = fmax(dot(ball[1].xyz - v, out), 0.0f);
        float3 slip = v + impact * out - ball[1].xyz;
        p = ball[0].xyz + ball_radius * out;
        v = ball[1].xyz + slip * fmax(0.0f, 1 - 0.2f * impact / (length(slip) + 1e-9f));
    }
    next_pos[i] = (float4)(p, stretch / spacing);
    next_vel[i] = (float4)(v, 0);
}

// The ball is drawn a little small, so that it does not show between the masses.
kernel void show_ball(global const float4 *ball, global float4 *skin, float ball_radius, float spacing) {
    int x = get_global_id(0), y = get_global_id(1), width = get_global_size(0);
    float turn = 2.0f * x / (width - 1), down = (float)y / (get_global_size(1) - 1);
    float3 out = (float3)(sinpi(down) * cospi(turn), cospi(down), sinpi(down) * sinpi(turn));
    skin[y * width + x] = (float4)(ball[0].xyz + fmax(ball_radius - 0.2f * spacing, 0.0f) * out, 1);
}
