// Drops that fly from a ring of jets, fall and bounce. vel.w is a drop's age, in seconds.

#include "tandem/random.h"

typedef struct {
    float4 pos, vel;
} Drop;

// Two drops in five leave the middle, straight up. The others arch inwards from twelve jets.
Drop launch(ulong seed, uint i, uint step, float speed, float spread) {
    float4 jitter = spread * random_normal(seed, i, step, 0);
    float3 at = 0, aim = (float3)(0, 1, 0) + 1.6f * jitter.xyz;
    float pace = speed * (1 - fmin(3 * fabs(jitter.w), 0.9f));
    if (i % 5 >= 2) {
        float turn = i / 5 % 12 / 6.0f;
        at = 2.2f * (float3)(cospi(turn), 0, sinpi(turn));
        aim = (float3)(0, 1, 0) - 0.135f * at + 0.45f * jitter.xyz;
        pace = 0.68f * speed * (1 - fmin(0.5f * fabs(jitter.w), 0.9f));
    }
    return (Drop){(float4)(at, 1), (float4)(pace * normalize(aim), 0)};
}

// Exact for constant gravity. On the water a drop loses most of its speed, and scatters.
Drop fly(Drop d, ulong seed, uint i, uint step, float dt, float gravity, float bounce) {
    d.pos.xyz += d.vel.xyz * dt - (float3)(0, gravity * dt * dt / 2, 0);
    d.vel += (float4)(0, -gravity * dt, 0, dt);
    if (d.pos.y < 0) {
        float4 u = random_uniform(seed, i, step, 1);
        float impact = -bounce * d.vel.y;
        d.pos.y = 0;
        d.vel.xz = 0.5f * d.vel.xz + impact * u.x * (float2)(cospi(2 * u.y), sinpi(2 * u.y));
        d.vel.y = impact * u.z;
    }
    return d;
}

// Starts every drop part of the way through its life, so that the fountain is already playing.
kernel void start(global float4 *pos, global float4 *vel, ulong seed, float speed, float spread, float gravity, float bounce, float lifetime) {
    const int hops = 48;
    uint i = get_global_id(0);
    float age = lifetime * random_uniform(seed, i, 0, 2).x;
    Drop d = launch(seed, i, 0, speed, spread);
    for (int k = 0; k < hops; k++) d = fly(d, seed, i, -1 - k, age / hops, gravity, bounce);
    pos[i] = d.pos;
    vel[i] = d.vel;
}

kernel void move(global float4 *pos, global float4 *vel, ulong seed, uint step, float dt,
                 float speed, float spread, float gravity, float bounce, float lifetime) {
    uint i = get_global_id(0);
    Drop d = {pos[i], vel[i]};
    if (d.vel.w + dt > lifetime) { // it starts again within this step, and flies for the rest
        dt = fmod(d.vel.w + dt, lifetime);
        d = launch(seed, i, step + 1, speed, spread);
    }
    d = fly(d, seed, i, step, dt, gravity, bounce);
    pos[i] = d.pos;
    vel[i] = d.vel;
}

kernel void circle(global float4 *rim) {
    float turn = 2.0f * get_global_id(0) / (get_global_size(0) - 1);
    rim[get_global_id(0)] = (float4)(2.5f * cospi(turn), 0, 2.5f * sinpi(turn), 1);
}
