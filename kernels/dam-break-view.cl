// What dam-break draws: the particles, the obstacle's colours and the tank.

// Each particle gets its radius, and is whiter where it is fast.
kernel void show(global const float4 *pos, global const float4 *vel, global float4 *shown, global float4 *color, int n, float spacing) {
    int i = get_global_id(0);
    if (i >= n) return;
    float pace = length(vel[i].xyz) / 5;
    shown[i] = (float4)(pos[i].xyz, 0.68f * spacing);
    color[i] = (float4)(mix((float3)(0.2f, 0.64f, 0.82f), (float3)1, smoothstep(0.6f, 1.2f, pace)), 1);
}

// The lighthouse's colour at a height and a distance from its axis, in the units of its mesh.
float3 lighthouse_color(float height, float radius) {
    const float3 white = (float3)(0.96f, 0.94f, 0.9f), red = (float3)(0.82f, 0.16f, 0.13f), iron = (float3)(0.24f, 0.26f, 0.3f);
    if (height < 1.02f) return mix((float3)(0.33f, 0.3f, 0.28f), (float3)(0.66f, 0.59f, 0.51f), height);
    if (height < 2.8f) return (int)((height - 1.02f) / 0.356f) % 2 ? red : white;
    if (height > 3.35f) return red;
    return height > 3.04f && radius < 0.28f ? (float3)(1, 0.87f, 0.45f) : iron;
}

// Any other obstacle is of one stone.
kernel void paint(global uchar4 *obstacle_color, int3 box_size, float cells, float3 half_sides, int is_lighthouse) {
    int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    float3 p = ((float3)(x, y, z) + 0.5f - convert_float3(box_size) / 2) / cells;
    float3 tint = is_lighthouse ? lighthouse_color(p.y + half_sides.y, length(p.xz)) : (float3)(0.85f, 0.72f, 0.56f);
    obstacle_color[(z * box_size.y + y) * box_size.x + x] = convert_uchar4_sat_rte(255 * (float4)(tint, 1));
}

// The twelve edges of the tank.
kernel void outline(global float4 *edges, float3 tank) {
    int i = get_global_id(0), axis = i / 8, corner = (i % 8 << axis | i % 8 >> (3 - axis)) & 7;
    edges[i] = (float4)(tank * (float3)(corner & 1, corner >> 1 & 1, corner >> 2), 1);
}
