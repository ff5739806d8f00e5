kernel void spark(global float *u, int n) {
    int x = get_global_id(0), y = get_global_id(1);
    u[y * n + x] = x == n / 2 && y == n / 2;
}

kernel void diffuse(global const float *u, global float *next, int n, float rate) {
    int x = get_global_id(0), y = get_global_id(1);
    float around = u[y * n + (x + 1) % n] + u[y * n + (x + n - 1) % n] + u[(y + 1) % n * n + x] + u[(y + n - 1) % n * n + x];
    next[y * n + x] = u[y * n + x] + rate * (around - 4 * u[y * n + x]);
}
