// Water by weakly compressible smoothed-particle hydrodynamics, in a tank with a corner at the origin. y is up.
// Densities are relative to that at rest, and pressures are over it. h is the reach of a particle.

#include "bare-math.h"
#include "dam-break-neighbours.h"
#include "dam-break-obstacle.h"
#include "tandem/random.h"

// The column against the back wall: `across` particles wide and twice as high.
kernel void fill_column(global float4 *pos, global float4 *vel, int across, float spacing, ulong seed) {
    int i = get_global_id(0);
    float3 at = (float3)(i % across, i / across % (2 * across), i / (2 * across * across)) + 0.5f;
    pos[i] = (float4)(spacing * (at + 0.04f * (random_uniform(seed, i, 0, 0).xyz - 0.5f)), 1);
    vel[i] = 0;
}

// Copies in the grid's order, where neighbours lie side by side.
kernel void gather(global const float4 *pos, global const uint *grid, global float4 *sorted_pos, int n) {
    int slot = get_global_id(0);
    if (slot < n) sorted_pos[slot] = pos[grid_particle(grid, slot)];
}

// The walls are mirrors: near one, a particle also meets the neighbours of its own image. So the water slips along
// them, and is as dense there as anywhere. An image lies outside the tank, so its neighbours are among the particle's own.

// This gives a bit for each axis that has a wall within reach. Each subset of those bits is an image.
int walls_near(float3 p, float3 tank, float h) {
    return (min(p.x, tank.x - p.x) < h) | (p.y < h) << 1 | (min(p.z, tank.z - p.z) < h) << 2;
}

// The images count down to 0, which is the particle itself, and then start again from `walls`.
int next_image(int image, int walls) { return (image - 1) & walls; }

float3 image_flip(int image) { return (float3)(image & 1 ? -1 : 1, image & 2 ? -1 : 1, image & 4 ? -1 : 1); }

float3 image_position(float3 p, float3 flip, float3 tank) {
    float3 wall = (float3)(p.x > tank.x / 2 ? tank.x : 0, 0, p.z > tank.z / 2 ? tank.z : 0);
    return p + (flip - 1) * (p - wall);
}

// The last slots lie along a wall, and take longest. A GPU starts with them, or it would end by waiting for them alone.
int slot_of_item(int item, int n) {
    int early = n / 8;
    return item < early ? n - early + item : item - early;
}

// Wendland's kernel is WENDLAND (1 - q)⁴ (1 + 4q) / h³ at a distance of q h.
#define WENDLAND (21 / (2 * M_PI_F))
// It sums to a little over 1 on the starting lattice, with h at 2 spacings.
#define LATTICE_SUM 1.0338f

float dot3(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// This is 1 - q at a squared distance, and 0 out of reach.
float nearness(float squared, float h) { return clamp(1 - bare_sqrt(squared) * (1 / h), 0.0f, 1.0f); }

float weight(float squared, float h) {
    float rest = nearness(squared, h);
    return (rest * rest) * (rest * rest) * (5 - 4 * rest);
}

// Notes each particle's neighbours. state gets the density, and the pressure over its square. Water pulls only
// up to `tension`, which holds a splash together in sheets and drops.
// sorted_vel gets that second number too, in w, so that `flow` reads it along with the velocity.
kernel void weigh(global const float4 *restrict sorted_pos, global const float4 *restrict vel, global const uint *restrict grid,
                  global int2 *restrict notes, global float2 *restrict state, global float4 *restrict sorted_vel,
                  OBSTACLE_PARAMS, int n, float3 tank, float h, float spacing, float sound, float tension) {
    if (get_global_id(0) >= n) return;
    int slot = slot_of_item(get_global_id(0), n);
    float3 p = sorted_pos[slot].xyz, v = vel[grid_particle(grid, slot)].xyz;
    int3 cells = as_int3(vload3(0, grid)), cell = grid_wrap(p * (1 / h), cells);
    float sum = 0;
    for (int dz = -1; dz <= 1; dz++) {
        for (int dy = -1; dy <= 1; dy++) {
            Run run = find_run(grid, cells, cell, dy, dz);
            uint bits = 0;
#pragma unroll 4
            for (int other = run.first; other < run.first + run.length; other++) {
                float3 d = p - sorted_pos[other].xyz;
                float squared = dot3(d, d);
                sum += weight(squared, h);
                bits = 2 * bits + (squared < h * h);
            }
            notes[(size_t)(3 * dz + dy + 4) * n + slot] = note_run(run, bits);
        }
    }
    int walls = walls_near(p, tank, h);
    for (int image = walls; image; image = next_image(image, walls)) {
        float3 at = image_position(p, image_flip(image), tank);
        EACH_NEIGHBOUR(other, notes, slot, n) {
            float3 d = at - sorted_pos[other].xyz;
            sum += weight(dot3(d, d), h);
        }
    }
    float share = spacing / h, density = sum * WENDLAND * share * share * share / LATTICE_SUM;
    density += obstacle_density(obstacle_nearness(nearest_surface(OBSTACLE_ARGS, p).distance, h, spacing));
    float pressure = fmax(sound * sound * (density - 1) / (density * density), -tension);
    state[slot] = (float2)(density, pressure);
    sorted_vel[slot] = (float4)(v, pressure);
}

// Whatever would enter a wall slides along it.
void keep_in_tank(float3 *p, float3 *v, float3 tank, float spacing) {
    float3 inside = clamp(*p, (float3)(0.1f * spacing), (float3)(tank.x, INFINITY, tank.z) - 0.1f * spacing);
    *v = select((float3)0, *v, inside == *p);
    *p = inside;
}

kernel void flow(global const float4 *restrict sorted_pos, global const float4 *restrict sorted_vel, global const int2 *restrict notes,
                 global const uint *restrict grid, global float4 *restrict pos, global float4 *restrict vel,
                 OBSTACLE_PARAMS, int n, float3 tank, float h, float spacing, float sound,
                 float viscosity, float gravity, float tilt, float dt, float3 mouse, int buttons) {
    if (get_global_id(0) >= n) return;
    int slot = slot_of_item(get_global_id(0), n);
    float3 p = sorted_pos[slot].xyz, v = sorted_vel[slot].xyz, push = 0;
    float pressure = sorted_vel[slot].w, drag = viscosity * sound * h / 2;
    int walls = walls_near(p, tank, h), image = walls;
    do {
        float3 flip = image_flip(image), at = image_position(p, flip, tank), sum = 0;
        EACH_NEIGHBOUR(other, notes, slot, n) {
            float3 d = at - sorted_pos[other].xyz;
            float4 theirs = sorted_vel[other];
            float squared = dot3(d, d), rest = nearness(squared, h);
            // Monaghan's artificial viscosity also acts between particles that part, or an impact would scatter them like sand.
            float approach = dot3(theirs.xyz - flip * v, d);
            float viscous = drag * approach * bare_recip(squared + 0.0025f * h * h);
            sum += d * ((pressure + theirs.w + viscous) * rest * rest * rest);
        }
        push += flip * sum;
        image = next_image(image, walls);
    } while (image != walls);
    float share = spacing / h;
    float3 a = push * (20 * WENDLAND * share * share * share / (LATTICE_SUM * h * h)) + gravity * (float3)(tilt, -1, 0);
    if (buttons & 1 && distance(p, mouse) < 0.4f) a += 2.5f * gravity * normalize(mouse - p) - 4 * v;
    // The obstacle answers with the particle's own pressure, as a mirror does. It never pulls, so water does not cling to it.
    Surface before = nearest_surface(OBSTACLE_ARGS, p);
    a += before.normal * (2 * fmax(pressure, 0.0f) * obstacle_density_slope(obstacle_nearness(before.distance, h, spacing)) / h);
    v += a * dt;
    float3 to = p + v * dt;
    keep_in_tank(&to, &v, tank, spacing);

    // Spray has no pressure to stop it, so whatever comes within `gap` of the obstacle slides along it.
    float gap = 0.3f * spacing;
    if (before.distance < gap + distance(p, to)) {
        Surface after = nearest_surface(OBSTACLE_ARGS, to);
        if (after.distance < gap) {
            to += after.normal * fmin(gap - after.distance, gap);
            v -= after.normal * fmin(dot(v, after.normal), 0.0f);
            keep_in_tank(&to, &v, tank, spacing);
            // In a crevice, the way out of one face leads into another, or into the floor.
            if (nearest_surface(OBSTACLE_ARGS, to).distance < fmin(gap / 2, before.distance)) {
                to = p;
                v = 0;
            }
        }
    }
    uint i = grid_particle(grid, slot);
    pos[i] = (float4)(to, 1);
    vel[i] = (float4)(v, 0);
}

// A checkpoint from before the obstacle was a mesh has a ball in its place.
kernel void carve_ball(global half *obstacle, int3 box_size, float cells) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    float distance = length((float3)(x, y, z) + 0.5f - convert_float3(box_size) / 2) - cells;
    vstore_half(clamp(distance, (float)-OBSTACLE_REACH, (float)OBSTACLE_REACH), (z * box_size.y + y) * box_size.x + x, obstacle);
}
