// Wind blows along x past the cells that `solid` marks.

#include "d3q19.h"

// The wind everywhere or, as a test, Taylor and Green's vortices about the axis 1, 2 or 3.
kernel void start(global float *f, global const uchar *solid, float speed, int taylor_green) {
    uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    float u[3] = {solid[cell_at(x, y, z)] ? 0 : speed, 0, 0}, rho = 0, out[19];
    if (taylor_green) {
        int a = taylor_green % 3, b = (a + 1) % 3;
        float p = 2.0f * get_global_id(a) / get_global_size(a), q = 2.0f * get_global_id(b) / get_global_size(b);
        u[0] = 0;
        u[a] = -speed * cospi(p) * sinpi(q);
        u[b] = speed * sinpi(p) * cospi(q);
        rho = -0.75f * speed * speed * (cospi(2 * p) + cospi(2 * q));
    }
    populations(equilibrium(rho, u[0], u[1], u[2]), out);
    EACH(i, 19) STORE(f, place(i, x, y, z, false), out[i], rounding_noise(cell_at(x, y, z), -1));
}

INLINE void update(global float *f, uint x, uint y, uint z, bool odd, bool open, uint noise, float speed, float viscosity, float smagorinsky) {
    Fluid c = collide(arriving(f, x, y, z, odd), viscosity, smagorinsky);
    if (open) c = equilibrium(0, speed, 0, 0);
    float out[19];
    populations(c, out);
    EACH(i, 19) STORE(f, place(opposite(i), x, y, z, odd), out[i], noise);
}

// A solid cell does nothing, which sends every population back the way it came. The lowest cells
// along each axis hold undisturbed wind; as the lattice wraps, they serve the opposite faces too.
kernel void stream_collide(global float *restrict f, global const uchar *restrict solid, uint step, float speed, float viscosity,
                           float smagorinsky, int taylor_green) {
    uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    if (x >= NX || solid[cell_at(x, y, z)]) return;
    bool open = !taylor_green & (x == 0 | y == 0 | z == 0);
    uint noise = rounding_noise(cell_at(x, y, z), step);
    if (step % 2) update(f, x, y, z, true, open, noise, speed, viscosity, smagorinsky);
    else update(f, x, y, z, false, open, noise, speed, viscosity, smagorinsky);
}

// The velocity in units of the wind's speed, and in w the pressure coefficient.
kernel void measure(global const float *f, global const uchar *solid, global float4 *velocity, uint step, float speed) {
    uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2), cell = cell_at(x, y, z);
    Fluid c = arriving(f, x, y, z, step % 2);
    velocity[cell] = solid[cell] ? (float4)(0) : (float4)(c.u[0], c.u[1], c.u[2], c.rho * (2 / 3.f) / speed) / speed;
}
