// A sheet of points that waves. One work-item of a 2D range writes one vertex.

kernel void wave(global float4 *pos, int n, float time, float frequency, float height) {
    int x = get_global_id(0), y = get_global_id(1);
    float2 p = 2 * ((float2)(x, y) + 0.5f) / n - 1;
    pos[y * n + x] = (float4)(p.x, height * sin(frequency * p.x + time) * cos(frequency * p.y + time), p.y, 1);
}
