// A channel with walls along both sides, in which fluid flows from the left past whatever `walls` holds.

#include "d2q9.h"
#include "tandem/random.h"

// The parabola of undisturbed flow at a height, for a mean speed.
float inflow(float y, int ny, float speed) { return 6 * speed * y / ny * (1 - y / ny); }

// A cell's place from the cylinder's centre, in radii. That lies a little below the middle, as in the benchmark.
float2 from_cylinder(int x, int y, int ny, float diameter) { return ((float2)(x, y) + 0.5f - ny * 0.2f / 0.41f) * 2 / diameter; }

kernel void cylinder(global uchar *walls, int nx, int ny, float diameter) {
    int x = get_global_id(0), y = get_global_id(1);
    walls[y * nx + x] = length(from_cylinder(x, y, ny, diameter)) < 1;
}

// Ideal flow round the cylinder starts without a bang, and a gust behind it sets off the shedding.
kernel void start(global float *f, global const uchar *walls, int nx, int ny, float speed, float diameter) {
    int x = get_global_id(0), y = get_global_id(1), cell = y * nx + x;
    float2 d = from_cylinder(x, y, ny, diameter), g = d / 2 - (float2)(1.5f, 0);
    float2 around = (float2)(d.y * d.y - d.x * d.x, -2 * d.x * d.y) / pown(fmax(dot(d, d), 1), 2);
    float2 gust = exp(-dot(g, g)) * (float2)(2 * g.x * g.y, 1 - 2 * g.x * g.x);
    float2 u = inflow(y + 0.5f, ny, speed) * ((float2)(1, 0) + around + gust);
    put_fluid(f, cell, nx * ny, walls[cell] ? equilibrium(0, 0, 0) : equilibrium(0, u.x, u.y));
}

// Each population comes from the neighbour behind it or, where that is a wall, bounces back.
kernel void stream_collide(global const float *restrict f, global float *restrict next, global const uchar *restrict walls,
                           int nx, int ny, float viscosity) {
    int x = get_global_id(0), y = get_global_id(1), cell = y * nx + x, cells = nx * ny;
    if (x >= nx || y >= ny) return;
    float in[9];
    EACH_DIRECTION(i) {
        int from = cell - CY[i] * nx - CX[i];
        bool wall = (CY[i] > 0 && y == 0) | (CY[i] < 0 && y == ny - 1) | (CX[i] > 0 && x == 0) | (CX[i] < 0 && x == nx - 1);
        if (!wall) wall = walls[from];
        float streamed = f[i * cells + from], bounced = f[OPPOSITE[i] * cells + cell];
        in[i] = walls[cell] ? 0 : wall ? bounced : streamed;
    }
    put_fluid(next, cell, cells, collide(moments(in), viscosity));
}

// Replaces the populations that are about to bounce back from the two ends.
kernel void open_ends(global float *f, int nx, int ny, float speed) {
    int y = get_global_id(0), first = y * nx, last = first + nx - 1, cells = nx * ny;
    // Like a fan, the inlet stalls against high pressure, so that the channel may be painted shut.
    float fan = speed * clamp(2 - fluid_of(f, first, cells).rho / 0.08f, 0.0f, 1.0f);
    Fluid beyond = equilibrium(0, inflow(y + 0.5f, ny, speed), fluid_of(f, last, cells).v);
    EACH_DIRECTION(i) {
        if (CX[i] > 0) f[OPPOSITE[i] * cells + first] += wall_push(inflow(y + 0.5f - 0.5f * CY[i], ny, fan), i);
        // Undisturbed flow lies beyond the outlet, and takes up sound that would otherwise ring on.
        if (CX[i] < 0) f[OPPOSITE[i] * cells + last] = population(beyond, i);
    }
}

// The left button paints walls, and any other wipes them away.
kernel void paint(global uchar *walls, int nx, int ny, float brush, float3 mouse, int buttons) {
    int x = get_global_id(0), y = get_global_id(1);
    if (distance((float2)(x, y) + 0.5f, mouse.xy) < brush * ny * (buttons & 1 ? 1 : 2)) walls[y * nx + x] = buttons & 1;
}

// Smoke enters in thin streaks, clear of the slow fluid along the sides.
float2 release(int ny, int streaks, float4 luck) {
    float across = (floor(luck.x * streaks) + 0.5f + 0.03f * (luck.y - 0.5f)) / streaks;
    return (float2)(0, ny * (0.08f + 0.84f * across));
}

kernel void scatter(global float2 *smoke, int nx, int ny, int streaks, ulong seed) {
    float4 luck = random_uniform(seed, get_global_id(0), 0, 0);
    smoke[get_global_id(0)] = release(ny, streaks, luck) + (float2)(nx * luck.z, 0);
}

kernel void drift(global const float2 *wind, global float2 *smoke, int nx, int ny, int streaks, int stride, ulong seed, uint step) {
    float2 from = smoke[get_global_id(0)], to = carried(wind, nx, ny, from, stride);
    if (to.x > nx || all(to == from)) { // gone, or caught in a wall
        float4 luck = random_uniform(seed, get_global_id(0), step, 1);
        to = carried(wind, nx, ny, release(ny, streaks, luck), luck.z * stride);
    }
    smoke[get_global_id(0)] = to;
}

// The momentum that a cell's populations hand to the walls as they bounce, as coefficients of drag and lift.
kernel void weigh(global const float *f, global const uchar *walls, global float2 *force, int nx, int ny, float speed, float diameter) {
    int x = get_global_id(0), y = get_global_id(1), cell = y * nx + x;
    float2 sum = 0;
    EACH_DIRECTION(i) {
        int to_x = x + CX[i], to_y = y + CY[i];
        if (to_x >= 0 && to_x < nx && to_y >= 0 && to_y < ny && walls[to_y * nx + to_x]) sum += 2 * f[i * nx * ny + cell] * (float2)(CX[i], CY[i]);
    }
    force[cell] = sum / (speed * speed * diameter / 2);
}

// Clockwise eddies glow blue, and the others orange.
kernel void shade(global const float2 *velocity, global const uchar *walls, global uchar4 *picture, int nx, int ny, float diameter) {
    int x = get_global_id(0), y = get_global_id(1), cell = y * nx + x;
    int left = x > 0, right = x < nx - 1, below = y > 0, above = y < ny - 1;
    float curl = (velocity[cell + right].y - velocity[cell - left].y) / (left + right)
               - (velocity[cell + above * nx].x - velocity[cell - below * nx].x) / (below + above);
    float3 hue = curl > 0 ? (float3)(1, 0.3f, 0.08f) : (float3)(0.07f, 0.4f, 1);
    float spin = fabs(curl) * diameter, glow = 0.5f * spin * spin / (spin + 1.5f);
    float3 color = walls[cell] ? (float3)(0.78f, 0.8f, 0.85f) : 1 - (float3)(0.98f, 0.975f, 0.95f) * exp(-glow * hue);
    picture[cell] = convert_uchar4_sat_rte(255 * (float4)(color, 1));
}
