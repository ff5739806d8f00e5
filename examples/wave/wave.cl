// The wave equation in a unit cube whose walls are held at 0, by leapfrog. The waves' speed is 1.

int3 own_cell(void) { return (int3)(get_global_id(0), get_global_id(1), get_global_id(2)); }

int index_of(int3 c, int n) { return (c.z * n + c.y) * n + c.x; }

// A standing wave with so many half-waves along each axis, at the middle of a cell.
float standing(int3 c, int n, float3 mode) {
    float3 s = sinpi(mode * (convert_float3(c) + 0.5f) / n);
    return s.x * s.y * s.z;
}

// The exact solution. A mode with its axes turned round has the same pitch, so three can ring
// together, a third of a period apart.
float exact(int3 c, int n, float3 mode, float blend, float phase) {
    return cos(phase) * standing(c, n, mode)
         + blend * (cos(phase + 2 * M_PI_F / 3) * standing(c, n, mode.yzx) + cos(phase - 2 * M_PI_F / 3) * standing(c, n, mode.zxy));
}

kernel void pluck(global float *u, global float *old, int n, int3 mode, float blend, float omega, float dt) {
    int3 c = own_cell();
    u[index_of(c, n)] = exact(c, n, convert_float3(mode), blend, 0);
    old[index_of(c, n)] = exact(c, n, convert_float3(mode), blend, -omega * dt);
}

// The new value replaces the old one, which no other cell needs.
kernel void leap(global const float *u, global float *old, int n, float courant, float damping, float dt) {
    int3 c = own_cell();
    int i = index_of(c, n);
    float beyond = -u[i]; // so that the wall, halfway there, is at 0
    float around = (c.x > 0 ? u[i - 1] : beyond) + (c.x < n - 1 ? u[i + 1] : beyond)
                 + (c.y > 0 ? u[i - n] : beyond) + (c.y < n - 1 ? u[i + n] : beyond)
                 + (c.z > 0 ? u[i - n * n] : beyond) + (c.z < n - 1 ? u[i + n * n] : beyond);
    old[i] = u[i] + (1 - damping * dt) * (u[i] - old[i]) + courant * courant * (around - 6 * u[i]);
}

kernel void compare(global const float *u, global float *miss, int n, int3 mode, float blend, float omega, float time) {
    int3 c = own_cell();
    miss[index_of(c, n)] = u[index_of(c, n)] - exact(c, n, convert_float3(mode), blend, omega * time);
}
