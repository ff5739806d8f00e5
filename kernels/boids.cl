// Reynolds's flocking, in a flat sky whose edges wrap. A length of 1 is as far as a bird sees.

#include "tandem/grid.h"
#include "tandem/random.h"

kernel void scatter(global float2 *pos, global float2 *vel, ulong seed, float2 sky, float speed) {
    int i = get_global_id(0);
    float4 u = random_uniform(seed, i, 0, 0);
    pos[i] = u.xy * sky;
    vel[i] = speed * (float2)(cospi(2 * u.z), sinpi(2 * u.z));
}

// The shortest way, which may cross an edge.
float2 way(float2 from, float2 to, float2 sky) {
    float2 d = to - from;
    return d > sky / 2 ? d - sky : d < -sky / 2 ? d + sky : d;
}

float2 flee(float2 p, float2 threat, float reach, float2 sky) {
    float2 away = way(threat, p, sky);
    return dot(away, away) < reach * reach ? normalize(away) * (1 - length(away) / reach) : (float2)0;
}

// Each hawk sweeps the sky in a figure of its own.
kernel void hunt(global float2 *hawks, float time, float2 sky, float speed) {
    int i = get_global_id(0);
    float2 pace = speed * (float2)(1.5f + 0.2f * i, 1.4f - 0.23f * i), swing = 0.46f * sky;
    hawks[i] = sky / 2 + swing * sin(pace / swing * time + i * (float2)(2.1f, 4.4f));
}

// Birds only turn: their speed stays the same.
kernel void steer(global const float2 *pos, global const float2 *vel, global float2 *next_vel, global const uint *grid,
                  global const float2 *hawks, int hawk_count, int n, float2 sky, float speed, float alignment, float cohesion,
                  float separation, float noise, float fear, float dt, ulong seed, uint step, float3 mouse, int buttons) {
    const float room = 0.6f; // that a bird wants round itself
    int i = get_global_id(0);
    if (i >= n) return;
    float2 p = pos[i], heading = normalize(vel[i]), flow = 0, centre = 0, crush = 0;
    float seen = 0;
    GRID_NEAR(j, grid, (float3)(p, 0)) {
        float2 d = way(p, pos[j], sky);
        float squared = d.x * d.x + d.y * d.y;
        if (squared >= 1 || squared == 0) continue;
        float weight = 1 - squared;
        seen += weight;
        flow += weight * vel[j];
        centre += weight * d;
        if (squared < room * room) crush += d * (rsqrt(squared) - 1 / room);
    }
    float2 urge = (alignment / speed * flow + cohesion * centre) / fmax(seen, 0.1f) - separation * crush;
    for (int k = 0; k < hawk_count; k++) urge += fear * flee(p, hawks[k], 0.11f * sky.y, sky);
    if (buttons) urge += (buttons & 1 ? 30 : -8) * flee(p, mouse.xy, 0.2f * sky.y, sky);

    float2 left = (float2)(-heading.y, heading.x);
    float turn = dot(urge, left) * dt + noise * sqrt(dt) * random_normal(seed, i, step, 1).x;
    next_vel[i] = speed * normalize(heading + turn * left);
}

kernel void fly(global float2 *pos, global const float2 *vel, float2 sky, float dt) {
    int i = get_global_id(0);
    float2 p = pos[i] + vel[i] * dt;
    pos[i] = p - sky * floor(p / sky);
}

// A wheel of colours, so that each heading has its own.
kernel void paint(global const float2 *vel, global float4 *color) {
    int i = get_global_id(0);
    float2 h = normalize(vel[i]);
    color[i] = (float4)((float3)(0.6f, 0.6f, 0.7f) + h.x * (float3)(0.4f, 0.05f, -0.3f) + h.y * (float3)(-0.1f, 0.3f, -0.08f), 1);
}
