// What a mesh needs beside its vertices.

#include "units.h"

// Two triangles for each square of a 2D buffer of vertices.
kernel void stitch(global uint *indices, uint width) {
    uint i = get_global_id(0), corner = i / (width - 1) * width + i % (width - 1);
    vstore3((uint3)(corner, corner + 1, corner + width), 2 * i, indices);
    vstore3((uint3)(corner + width, corner + 1, corner + width + 1), 2 * i + 1, indices);
}

kernel void clear(global int4 *normals) { normals[get_global_id(0)] = 0; }

#ifdef POSITION_TYPE
// The direction from one vertex to another, however large or small the mesh is.
float3 heading(POSITION_TYPE position, ulong from, ulong to) {
#ifdef DOUBLES
    return convert_float3(normalize(POSITION_EXACT_LOAD(to).xyz - POSITION_EXACT_LOAD(from).xyz));
#else
    float3 edge = DIFFERENCE(POSITION, POSITION_EXACT_LOAD(to), POSITION_EXACT_LOAD(from)).xyz;
    return normalize(edge * tamer(edge));
#endif
}

// A vertex's normal is the sum of its triangles', weighted by their angles there. The sum is in
// integers, so that it is the same in any order. A triangle takes STRIDE indices.
kernel void gather(POSITION_TYPE position, ulong count, global const INDEX *corners, volatile global int *sums) {
    ulong at[3];
    for (int k = 0; k < 3; k++) {
        at[k] = corners[get_global_id(0) * STRIDE + k];
        if (at[k] >= count) return;
    }
    float3 edge[3] = {heading(position, at[0], at[1]), heading(position, at[1], at[2]), heading(position, at[2], at[0])};
    float3 normal = normalize(cross(edge[2], edge[0]));
    for (int k = 0; k < 3; k++) {
        float cosine = -dot(edge[k], edge[(k + 2) % 3]);
        int3 v = convert_int3_sat(normal * acos(clamp(cosine, -1.0f, 1.0f)) * 0x1p20f); // 0 for NaN
        atomic_add(sums + 4 * at[k], v.x);
        atomic_add(sums + 4 * at[k] + 1, v.y);
        atomic_add(sums + 4 * at[k] + 2, v.z);
    }
}
#endif
