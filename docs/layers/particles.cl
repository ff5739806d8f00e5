// Particles and meshes for the examples.

#include "tandem/random.h"

// Stars in three arms; w is a star's brightness.
kernel void spiral(global float4 *stars, global float *radius) {
    int i = get_global_id(0);
    float4 u = random_uniform(1, i, 0, 0), g = random_normal(1, i, 0, 1);
    float r = radius[i] = pow(u.x, 0.8f), turn = i % 3 * 2 / 3.0f + 1.7f * r + 0.05f * g.w;
    stars[i] = (float4)((float3)(r * cospi(turn), 0, r * sinpi(turn)) + 0.025f * g.xyz, 0.3f + pown(u.y, 60) * 2);
}

kernel void scatter(global float2 *pos) {
    float2 u = random_uniform(2, get_global_id(0), 0, 0).xy;
    pos[get_global_id(0)] = u * (float2)(3, 2);
}

float2 eddies(float2 p) { return (float2)(sinpi(p.x) * cospi(p.y), -cospi(p.x) * sinpi(p.y)); }

kernel void drift(global float2 *pos, global float2 *vel, float dt) {
    int i = get_global_id(0);
    vel[i] = eddies(pos[i] + dt / 2 * eddies(pos[i]));
    pos[i] += dt * vel[i];
}

// Beads on a trefoil's tube; w is a bead's radius.
float3 trefoil(float t) { return (float3)(sinpi(t) + 2 * sinpi(2 * t), cospi(t) - 2 * cospi(2 * t), -1.2f * sinpi(3 * t)); }

float3 tube(float t, float turn, float radius) {
    float3 along = normalize(trefoil(t + 0.01f) - trefoil(t - 0.01f));
    float3 side = normalize(cross(along, (float3)(0, 0, 1)));
    return trefoil(t) + radius * (cospi(turn) * side + sinpi(turn) * cross(along, side));
}

kernel void beads(global float4 *pos, global float *phase) {
    int i = get_global_id(0);
    float4 u = random_uniform(3, i, 0, 0);
    float t = 2.0f * i / get_global_size(0);
    pos[i] = (float4)(tube(t, 0.763932f * i, 0.3f + 0.25f * u.x), 0.06f + 0.12f * u.y * u.y);
    phase[i] = sinpi(t);
}

kernel void strands(global float4 *pos, global float *phase) {
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float t = 2.0f * get_global_id(0) / (get_global_size(0) - 1), turn = 2.0f * get_global_id(1) / get_global_size(1);
    pos[i] = (float4)(tube(t, turn + 5 * t, 0.5f), 1);
    phase[i] = sinpi(t);
}

// A sheet of vertices, rolled into a ribbed spiral shell.
kernel void shell(global float4 *pos, global float *growth, float time) {
    int i = get_global_id(1) * get_global_size(0) + get_global_id(0);
    float s = get_global_id(0) / (get_global_size(0) - 1.0f), turn = 2.0f * get_global_id(1) / (get_global_size(1) - 1);
    float size = exp(3.2f * (s - 1)), r = size * (0.36f + 0.012f * sinpi(200 * s + time)), out = size + r * cospi(turn);
    pos[i] = (float4)(out * cospi(8 * s - 0.2f), out * sinpi(8 * s - 0.2f), r * sinpi(turn) - 0.5f * size, 1);
    growth[i] = s;
}

// Darts that swirl round a ring.
kernel void shoal(global float4 *pos, global float4 *vel) {
    int i = get_global_id(0);
    float4 u = random_uniform(4, i, 0, 0);
    float t = 2.0f * i / get_global_size(0), turn = 0.763932f * i, radius = 0.25f + 0.35f * u.x;
    pos[i] = (float4)(tube(t, turn, radius), 1);
    vel[i] = (float4)(tube(t + 0.01f, turn + 0.03f, radius) - pos[i].xyz, 0) * 10;
}
