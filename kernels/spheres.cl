// Soft spheres of equal mass in a round dish of radius 1, by the discrete element method. y is up.

#include "tandem/grid.h"
#include "tandem/random.h"

// A loose block above the ball, with a wheel of colours round its axis.
kernel void stack(global float4 *pos, global float4 *vel, global uchar4 *color, int n, ulong seed, float radius, float ball_radius) {
    int i = get_global_id(0), side = (int)(1.3f * cbrt((float)n) + 0.01f);
    float3 at = (float3)(i % side - (side - 1) / 2.0f, i / side / side + 0.5f, i / side % side - (side - 1) / 2.0f);
    float4 u = random_uniform(seed, i, 0, 0) - 0.5f;
    pos[i] = (float4)(radius * (2.2f * at + 0.19f * u.xyz) + (float3)(0, 2 * ball_radius, 0), 1);
    vel[i] = 0;
    float2 way = normalize(at.xz + 0.12f * side * u.xw);
    float3 tint = (float3)(0.64f, 0.6f, 0.6f) + way.x * (float3)(0.4f, -0.04f, -0.34f) + way.y * (float3)(0.05f, 0.27f, -0.17f);
    color[i] = convert_uchar4_sat(255 * (float4)(tint * (1 + 0.2f * u.y), 1));
}

// The ball spirals out and circles the dish, or goes towards the mouse. ball[1] is its velocity.
kernel void roll(global float4 *ball, float time, float dt, float stirring, float ball_radius, float3 mouse, int buttons) {
    float orbit = 0.58f * smoothstep(0.6f, 2.0f, time);
    float3 goal = buttons & 1 ? mouse : orbit * (float3)(cos(stirring * time), 0, sin(stirring * time));
    goal.xz *= fmin(1.0f, (0.95f - ball_radius) / fmax(length(goal.xz), 1e-6f));
    goal.y = fmax(goal.y, ball_radius);
    float3 v = 12 * (goal - ball[0].xyz);
    ball[1].xyz = v / fmax(1.0f, length(v) / 3);
    ball[0].xyz += ball[1].xyz * dt;
}

// Copies in the grid's order, where neighbours lie side by side.
kernel void gather(global const float4 *pos, global const float4 *vel, global const uint *grid,
                   global float4 *sorted_pos, global float4 *sorted_vel, int n) {
    int slot = get_global_id(0);
    if (slot >= n) return;
    uint i = grid_particle(grid, slot);
    sorted_pos[slot] = pos[i];
    sorted_vel[slot] = vel[i];
}

// The acceleration by something that touches in the direction `normal`, and passes with velocity v:
// a spring and a dashpot along the normal, and drag across it. `law` has the rates of those three.
float3 contact(float3 normal, float overlap, float3 v, float3 law) {
    float parting = v.x * normal.x + v.y * normal.y + v.z * normal.z;
    return (law.y * parting - law.x * overlap) * normal + law.z * (v - parting * normal);
}

kernel void collide(global const float4 *sorted_pos, global const float4 *sorted_vel, global const uint *grid,
                    global float4 *pos, global float4 *vel, global const float4 *ball, int n, float dt,
                    float radius, float ball_radius, float gravity, float frequency, float damping, float friction) {
    int slot = get_global_id(0);
    if (slot >= n) return;
    float3 p = sorted_pos[slot].xyz, v = sorted_vel[slot].xyz, a = (float3)(0, -gravity, 0);
    float3 law = frequency * (float3)(frequency, damping, friction);
    GRID_NEAR_SLOTS(other, grid, p) {
        float3 d = sorted_pos[other].xyz - p;
        float squared = d.x * d.x + d.y * d.y + d.z * d.z;
        if (squared >= 4 * radius * radius || squared == 0) continue;
        float inverse = rsqrt(squared);
        a += contact(d * inverse, 2 * radius - squared * inverse, sorted_vel[other].xyz - v, law);
    }

    float3 to_ball = ball[0].xyz - p;
    float gap = length(to_ball), out = length(p.xz);
    if (gap < radius + ball_radius && gap > 0) a += contact(to_ball / gap, fmin(radius + ball_radius - gap, radius), ball[1].xyz - v, law);
    if (out > 1 - radius) a += contact((float3)(p.x, 0, p.z) / out, out - 1 + radius, -v, law);
    if (p.y < radius) a += contact((float3)(0, -1, 0), radius - p.y, -v, law);

    uint i = grid_particle(grid, slot);
    v += a * dt;
    vel[i] = (float4)(v, 0);
    pos[i] = (float4)(p + v * dt, 1);
}

// What is drawn: each sphere with its radius, and then the ball.
kernel void show(global const float4 *pos, global const float4 *ball, global float4 *shown, int n, float radius, float ball_radius) {
    int i = get_global_id(0);
    if (i <= n) shown[i] = i < n ? (float4)(pos[i].xyz, radius) : (float4)(ball[0].xyz, ball_radius);
}

kernel void circle(global float4 *rim) {
    int i = get_global_id(0), ring = get_global_id(1), points = get_global_size(0);
    float turn = 2.0f * i / (points - 1);
    rim[ring * points + i] = (float4)(cospi(turn), 0.1f * ring, sinpi(turn), 1);
}
