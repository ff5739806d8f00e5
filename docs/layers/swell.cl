// A sheet of beads that waves have lifted.

kernel void swell(global float4 *pos) {
    int i = get_global_id(0), side = 64;
    float x = i % side + i / side % 2 * 0.5f - side / 2, z = 6 - 0.866f * (i / side);
    pos[i] = (float4)(x, 1.1f * sin(0.45f * x + 0.25f * z) + 0.9f * cos(0.5f * z - 0.15f * x), z, 1);
}
