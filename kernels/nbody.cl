// Gravity between all pairs of bodies, by kick-drift-kick leapfrog. pos.w is a body's mass.
//
// A pair is worked out once, and pulls both of its bodies. The bodies are cut into blocks of 8 x TILE,
// and each block meets itself and the half of all blocks that follow it, round the end. Every such
// meeting is a work-group. Those of one launch add to different places in `parts`, so no atomics are needed.

#include "bare-math.h"
#include "tandem/random.h"

// Eight bodies side by side, and the pull on them. A work-item has eight, so that each body that it reads serves them all.
typedef struct { float8 x, y, z, mass, ax, ay, az; } Eight;

// Past the end, a body has no mass.
float4 body(global const float4 *pos, int i, int n) { return i < n ? pos[i] : (float4)0; }

// Taken one by one, each product and its subtraction are a single instruction on a GPU.
float less_all(float from, float8 v) { return from - v.s0 - v.s1 - v.s2 - v.s3 - v.s4 - v.s5 - v.s6 - v.s7; }

// The items pass round a tile of other bodies, so that each has one to itself at a time.
__attribute__((always_inline)) static void meet(Eight *own, local const float4 *tile, local float4 *pulled, float softening) {
    int at = get_local_id(0);
#pragma unroll 4
    for (int turn = 0; turn < TILE; turn++, at = (at + 1u) % TILE) {
        float4 other = tile[at], a = pulled[at];
        float8 dx = other.x - own->x, dy = other.y - own->y, dz = other.z - own->z;
        float8 r2 = softening * softening + dx * dx + dy * dy + dz * dz, inverse = rsqrt8(r2);
        if (!SOFT) inverse = r2 > FLT_MIN ? inverse : 0; // a body does not pull itself
        float8 cube = inverse * inverse * inverse, pull = other.w * cube, back = own->mass * cube;
        own->ax += dx * pull, own->ay += dy * pull, own->az += dz * pull;
        pulled[at] = (float4)(less_all(a.x, dx * back), less_all(a.y, dy * back), less_all(a.z, dz * back), a.w);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

void add_part(global float4 *plane, int i, int n, int lap, float4 a) {
    if (i < n) plane[i] = lap ? plane[i] + a : a;
}

// The range is the blocks' items by the slices. Each slice has two planes of `parts`: the pull on its own block, and that on the other.
kernel __attribute__((reqd_work_group_size(TILE, 1, 1)))
void gravity(global const float4 *pos, global float4 *parts, int n, int lap, float softening) {
    local float4 tile[TILE], pulled[TILE];
    int lane = get_local_id(0), blocks = get_num_groups(0), slice = get_group_id(1), ahead = lap * get_num_groups(1) + slice;
    if (2 * ahead > blocks) return;
    int first = get_group_id(0) * 8 * TILE + lane, others = (get_group_id(0) + ahead) % blocks * 8 * TILE;
    global float4 *on_own = parts + (size_t)2 * slice * n, *on_others = on_own + n;
    bool both_ways = ahead > 0 && 2 * ahead < blocks; // else the other block has this same meeting

    float4 p[8];
    for (int k = 0; k < 8; k++) p[k] = body(pos, first + k * TILE, n);
#define ALL(c) (float8)(p[0].c, p[1].c, p[2].c, p[3].c, p[4].c, p[5].c, p[6].c, p[7].c)
    Eight own = {ALL(x), ALL(y), ALL(z), ALL(w), (float8)0, (float8)0, (float8)0};
    for (int j = others; j < min(others + 8 * TILE, n); j += TILE) {
        tile[lane] = body(pos, j + lane, n);
        pulled[lane] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        meet(&own, tile, pulled, softening);
        add_part(on_others, j + lane, n, lap, both_ways ? pulled[lane] : (float4)0);
    }
#define PART(k) add_part(on_own, first + k * TILE, n, lap, (float4)(own.ax.s##k, own.ay.s##k, own.az.s##k, 0))
    PART(0), PART(1), PART(2), PART(3), PART(4), PART(5), PART(6), PART(7);
}

kernel void total(global const float4 *parts, global float4 *acc, int n, int slices, float G) {
    size_t i = get_global_id(0);
    float4 sum = 0;
    for (int plane = 0; plane < 2 * slices; plane++) sum += parts[(size_t)plane * n + i];
    acc[i] = G * sum;
}

kernel void kick(global float4 *vel, global const float4 *acc, float dt) {
    size_t i = get_global_id(0);
    vel[i] += acc[i] * (dt / 2);
}

kernel void drift(global float4 *pos, global const float4 *vel, float dt) {
    size_t i = get_global_id(0);
    pos[i].xyz += vel[i].xyz * dt;
}

// A body's kinetic energy, and its half of the potential energy of each pair that it is in. Each lap adds
// a span of the other bodies, and `energies` holds the potential until the last.
kernel void measure(global const float4 *pos, global const float4 *vel, global float *energies, int n, int span, int lap, float G, float softening) {
    int i = get_global_id(0), first = lap * span, end = first + min(span, n - first);
    float potential = lap ? energies[i] : 0;
    for (int j = first; j < end; j++) {
        float3 d = pos[j].xyz - pos[i].xyz;
        if (j != i) potential -= G * pos[j].w * rsqrt(dot(d, d) + softening * softening);
    }
    energies[i] = end < n ? potential : pos[i].w * (dot(vel[i].xyz, vel[i].xyz) + potential) / 2;
}

// Two galaxies of unit mass. One body in four is a heavy one of a Plummer bulge, and the rest
// circle it in a thin disc with two arms.
kernel void galaxies(global float4 *pos, global float4 *vel, global uchar4 *color, int n, ulong seed, float G, float softening) {
    const float scale = 0.35f, bulge = 0.86f;
    int i = get_global_id(0), second = i % 2;
    float4 u = random_uniform(seed, i, 0, 0), jitter = random_normal(seed, i, 0, 1);
    float3 p, v, tint;
    float mass;
    if (i / 2 % 4 == 0) {
        float r = scale * rsqrt(pow(0.85f * u.x, -2 / 3.0f) - 1);
        p = r * random_direction(seed, i, 0, 2);
        v = jitter.xyz * sqrt(G / 6 * rsqrt(r * r + scale * scale)) * 0.92f;
        mass = 8 * bulge / n;
        tint = (float3)(1, 0.78f, 0.52f) * clamp(1.15f - 1.3f * r, 0.22f, 1.0f);
    } else {
        float r = 0.12f + 1.5f * u.x * (0.45f + 0.55f * u.x);
        float angle = M_PI_F * (u.y < 0.5f) - 3.2f * log(r + 0.25f) + jitter.w * (u.z < 0.6f ? 0.28f : 1.5f);
        float3 out = (float3)(cos(angle), sin(angle), 0);
        float speed = r * sqrt(G * pow(r * r + scale * scale + softening * softening, -1.5f));
        p = r * out + (float3)(0, 0, 0.015f * jitter.z);
        v = speed * (float3)(-out.y, out.x, 0) + 0.015f * jitter.xyz;
        mass = 8 * (1 - bulge) / (3.0f * n);
        float3 rim = second ? (float3)(1, 0.48f, 0.36f) : (float3)(0.36f, 0.6f, 1);
        tint = mix((float3)(1, 0.9f, 0.78f), rim, smoothstep(0.1f, 0.7f, r));
    }
    // Tilt each disc, and send the two past each other.
    float tilt = second ? 0.9f : -0.25f, side = second ? 1 : -1, c = cos(tilt), s = sin(tilt);
    p.yz = (float2)(c * p.y - s * p.z, s * p.y + c * p.z);
    v.yz = (float2)(c * v.y - s * v.z, s * v.y + c * v.z);
    pos[i] = (float4)(p + side * (float3)(2.3f, -0.9f, 0), mass);
    vel[i] = (float4)(v + side * sqrt(G) * (float3)(-0.25f, 0.27f, 0), 0);
    color[i] = convert_uchar4_sat((float4)(tint, 0.25f + 0.75f * u.w * u.w * u.w) * 255);
}

// A Plummer sphere of unit mass and energy -1/4, drawn as Aarseth, Hénon and Wielen (1974) describe.
kernel void sphere(global float4 *pos, global float4 *vel, global uchar4 *color, int n, ulong seed, float G) {
    const float scale = 3 * M_PI_F / 16;
    int i = get_global_id(0), draw = 3;
    float4 u = random_uniform(seed, i, 0, 0), q;
    float r = scale * rsqrt(pow(0.999f * u.x, -2 / 3.0f) - 1);
    do q = random_uniform(seed, i, 0, draw++); // q.x is the speed, as a share of that of escape
    while (0.1f * q.y > q.x * q.x * pow(1 - q.x * q.x, 3.5f));
    pos[i] = (float4)(r * random_direction(seed, i, 0, 1), 1.0f / n);
    vel[i] = (float4)(q.x * sqrt(2 * G * rsqrt(r * r + scale * scale)) * random_direction(seed, i, 0, 2), 0);
    float3 tint = mix((float3)(1, 0.66f, 0.38f), (float3)(0.55f, 0.72f, 1), u.y * u.y * u.y);
    color[i] = convert_uchar4_sat((float4)(tint, 0.2f + 0.8f * u.w * u.w * u.w) * 255);
}
