// Maxwell's equations on Yee's staggered grid, in two dimensions or three. A cell is 1 wide, and
// light crosses it in a time of 1.
//
// E.x lies on a cell's lowest edge along x, and H.x in the middle of its lowest face across x; so
// for y and z. H is half a step behind E. The box's walls are metal, lined with an absorber: a
// perfectly matched layer in convolutional form (Roden and Gedney, 2000).

#include "tandem/stencil.h"

// The higher cell less the lower one, of a cell and its neighbour along one axis.
float4 difference(const float4 *field, int dx, int dy, int dz) {
    float4 neighbour = at(field, dx, dy, dz);
    return dx + dy + dz > 0 ? neighbour - *field : *field - neighbour;
}

// The curl of a field, from differences towards the next cells (way 1) or the ones before (way -1).
// The grid wraps: the far walls are the near ones, and in 2D nothing changes along z.
float3 curl(const float4 *field, float8 *memory, int way, bool in_rim, int3 cell, int3 size, float dt, float absorber) {
    float4 dx = difference(field, way, 0, 0), dy = difference(field, 0, way, 0), dz = difference(field, 0, 0, way);
    float3 plus = (float3)(dy.z, dz.x, dx.y), minus = (float3)(dz.y, dx.z, dy.x);
    if (!in_rim) return plus - minus;

    // In the absorber, each difference gets a fading memory of itself, which stretches space into the complex plane.
    float3 place = convert_float3(cell) + (way > 0 ? 0.5f : 0), far = convert_float3(size) - place;
    float3 depth = select(absorber - select(place, far, far < place), (float3)0, size == 1);
    if (depth.x > 0 || depth.y > 0 || depth.z > 0) {
        depth = select(depth / absorber, (float3)0, depth < 0);
        float3 loss = 3.2f * dt * depth * depth * depth, keep = 1 / (1 + loss + dt * 0.002f), gain = -loss * keep; // it forgets static fields too
        memory->s012 = keep.yzx * memory->s012 + gain.yzx * plus;
        memory->s456 = keep.zxy * memory->s456 + gain.zxy * minus;
        plus += memory->s012, minus += memory->s456;
    }
    memory->s37 = 0;
    return plus - minus;
}

// Faraday's law.
void magnetic(float4 *H, const float4 *E, float8 *memory_H, bool in_rim, int3 cell, int3 grid_size, float dt, float absorber) {
    *H = (float4)(H->xyz - dt * curl(E, memory_H, 1, in_rim, cell, grid_size, dt, absorber), 0);
}

// Ampère's law. A material is its permittivity and its conductivity.
void electric(float4 *E, const float4 *H, float8 *memory_E, float2 material, bool in_rim, int3 cell, int3 grid_size, float dt, float absorber) {
    float gain = dt / material.x, loss = material.y * gain / 2;
    float keep = loss < 1 ? 1 - loss : 0; // in metal, nothing is left to ring
    float3 e = (keep * E->xyz + gain * curl(H, memory_E, -1, in_rim, cell, grid_size, dt, absorber)) * (1 / (1 + loss));
    int3 wall = in_rim ? cell == 0 && grid_size > 1 : 0;
    e = select(e, (float3)0, wall.yzx | wall.zxy | (fabs(e) < 1e-20f)); // smaller numbers soon slow a CPU down
    *E = (float4)(e, 0);
}

// In vacuum and glass alike. It wavers a little, since E and H are not of one moment.
void weigh(float *energies, float4 E, float4 H, float2 material) { *energies = (material.x * dot(E, E) + dot(H, H)) / 2; }
