// A slime mould: each agent turns towards the scent ahead of it, and leaves its own behind.

#include "tandem/boundary.h"
#include "tandem/random.h"

// Turns by the angle whose cosine and sine are in `by`. Sines for each agent are slow on a CPU.
float2 turned(float2 v, float2 by) { return (float2)(v.x * by.x - v.y * by.y, v.x * by.y + v.y * by.x); }

int cell_at(float2 p, int n) { return boundary_index_2d(convert_int2_rtn(p), (int2)(n), BOUNDARY_WRAP); }

// An agent has its place in xy and its heading in zw. They start in a disc, thickest at its middle.
kernel void scatter(global float4 *agents, int n, uint seed) {
    int i = get_global_id(0);
    float4 r = random_uniform(seed, i, 0, 0);
    float2 angle = 2 * M_PI_F * r.xy, c = cos(angle), s = sin(angle);
    agents[i] = (float4)(n * (0.5f + 0.45f * r.z * (float2)(c.x, s.x)), c.y, s.y);
}

kernel void crawl(global float4 *agents, global const float *trail, global int *visits, int n,
                  float reach, float2 sensor, float2 swerve, uint seed, uint step) {
    int i = get_global_id(0);
    float2 p = agents[i].xy, heading = agents[i].zw, mirror = (float2)(1, -1);
    float4 r = random_uniform(seed, i, step, 1);

    // Agents differ in how far they smell, so that fine veins grow between the thick ones.
    float2 ahead = heading * reach * (i % 3 ? 0.4f : 1.6f);
    float left = trail[cell_at(p + turned(ahead, sensor), n)];
    float front = trail[cell_at(p + ahead, n)];
    float right = trail[cell_at(p + turned(ahead, sensor * mirror), n)];
    if (front < max(left, right)) heading = turned(heading, left > right ? swerve : swerve * mirror);
    heading += 0.3f * (r.xy - 0.5f);
    heading *= rsqrt(heading.x * heading.x + heading.y * heading.y);

    // Left alone, the veins merge until one is left. A few agents start afresh, and found new ones.
    p = r.z < 0.004f ? n * r.xy : boundary_wrap_2d(p + heading, (float2)(0), (float2)(n));
    agents[i] = (float4)(p, heading);

    // Agents share cells, so they count atomically, and in integers, whose sum is the same in any order.
    atomic_inc(&visits[cell_at(p, n)]);
}

// The scent spreads, and tends to the number of agents in a cell.
kernel void evaporate(global const float *trail, global const int *visits, global float *next, int n, float decay) {
    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
    float around = trail[y * n + (x + 1) % n] + trail[y * n + (x + n - 1) % n]
                 + trail[(y + 1) % n * n + x] + trail[(y + n - 1) % n * n + x];
    next[i] = (1 - decay) * mix(trail[i], around / 4, 0.2f) + decay * visits[i];
}
