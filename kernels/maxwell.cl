// Maxwell's equations on Yee's staggered grid, in two dimensions or three. A cell is 1 wide, and
// light crosses it in a time of 1.
//
// E.x lies on a cell's lowest edge along x, and H.x in the middle of its lowest face across x; so
// for y and z. H is half a step behind E. The box's walls are metal, lined with an absorber: a
// perfectly matched layer in convolutional form (Roden and Gedney, 2000).

#define CELL (int3)(get_global_id(0), get_global_id(1), get_global_id(2))
#define SIZE (int3)(get_global_size(0), get_global_size(1), get_global_size(2))
#define INDEX ((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0))

// The curl of a field, from differences towards the next cells (way 1) or the ones before (way -1).
// The grid wraps: the far walls are the near ones, and in 2D nothing changes along z.
float3 curl(global const float4 *field, global float8 *memory, int way, float dt, float absorber) {
    int3 c = CELL, size = SIZE, stride = (int3)(1, size.x, size.x * size.y);
    int3 hop = way * select(stride, (1 - size) * stride, c + way < 0 || c + way == size);
    global const float4 *own = field + INDEX;
    float4 dx = way * (own[hop.x] - *own), dy = way * (own[hop.y] - *own), dz = way * (own[hop.z] - *own);
    float3 plus = (float3)(dy.z, dz.x, dx.y), minus = (float3)(dz.y, dx.z, dy.x);

    // In the absorber, each difference gets a fading memory of itself, which stretches space into the complex plane.
    float3 at = convert_float3(c) + (way > 0 ? 0.5f : 0), far = convert_float3(size) - at;
    float3 depth = select(absorber - select(at, far, far < at), (float3)0, size == 1);
    if (depth.x > 0 || depth.y > 0 || depth.z > 0) {
        depth = select(depth / absorber, (float3)0, depth < 0);
        float3 loss = 3.2f * dt * depth * depth * depth, keep = 1 / (1 + loss + dt * 0.002f), gain = -loss * keep; // it forgets static fields too
        float8 m = memory[INDEX];
        m.s012 = keep.yzx * m.s012 + gain.yzx * plus;
        m.s456 = keep.zxy * m.s456 + gain.zxy * minus;
        memory[INDEX] = m;
        plus += m.s012, minus += m.s456;
    }
    return plus - minus;
}

// Faraday's law.
kernel void magnetic(global float4 *H, global const float4 *E, global float8 *memory_H, float dt, float absorber) {
    H[INDEX] -= (float4)(dt * curl(E, memory_H, 1, dt, absorber), 0);
}

// Ampère's law. A material is its permittivity and its conductivity.
kernel void electric(global float4 *E, global const float4 *H, global float8 *memory_E, global const float2 *material, float dt, float absorber) {
    float2 m = material[INDEX];
    float loss = m.y * dt / (2 * m.x);
    float keep = loss < 1 ? 1 - loss : 0; // in metal, nothing is left to ring
    float3 e = (keep * E[INDEX].xyz + dt / m.x * curl(H, memory_E, -1, dt, absorber)) / (1 + loss);
    int3 wall = CELL == 0 && SIZE > 1;
    e = select(e, (float3)0, wall.yzx || wall.zxy || fabs(e) < 1e-20f); // smaller numbers soon slow a CPU down
    E[INDEX] = (float4)(e, 0);
}

// In vacuum and glass alike. It wavers a little, since E and H are not of one moment.
kernel void weigh(global const float4 *E, global const float4 *H, global const float2 *material, global float *energies) {
    energies[INDEX] = (material[INDEX].x * dot(E[INDEX], E[INDEX]) + dot(H[INDEX], H[INDEX])) / 2;
}
