// Heat flow on a surface, du/dt = diffusivity ∇²u - cooling u + sources, by the backward Euler method.
// It is stable at any time step, however small the triangles are. The price is a linear system in
// each step, for the change d of the temperature u:
//
//     A d = dt (sources - cooling M u - diffusivity K u),   A = (1 + dt cooling) M + dt diffusivity K
//
// Conjugate gradients solve it, with the diagonal of A as the preconditioner. Each dot product is a
// kernel that writes the terms into products, and a reduce pass that sums them.
#include "tandem/random.h"

// Row v of K times x. Written with differences, it is exactly zero for a constant x.
static float outflow(uint v, global const float *x, global const uint *starts, global const uint2 *neighbours, global const float2 *weights) {
    float sum = 0;
    for (uint c = starts[v]; c < starts[v + 1]; c++)
        sum += dot(weights[c], x[v] - (float2)(x[neighbours[c].x], x[neighbours[c].y]));
    return sum;
}

// This is 0 for a vertex without a face, and when nothing is left to solve.
static float ratio(float above, float below) { return below > 0 ? above / below : 0; }

// The start for which the answer is known on a sphere: a Legendre polynomial of the height.
kernel void set_harmonic(global const float4 *pos, global float *temperature, int degree) {
    uint v = get_global_id(0);
    float y = pos[v].y, before = 1, legendre = y;
    for (int l = 2; l <= degree; l++) {
        float next = ((2 * l - 1) * y * legendre - (l - 1) * before) / l;
        before = legendre;
        legendre = next;
    }
    temperature[v] = 0.5f + 0.5f * legendre;
}

// Each spark glows up and dies down at one vertex, and then jumps to another. The running sum of the
// areas gives every part of the surface the same chance, whatever the size of its triangles.
kernel void move_sparks(global const float *area_below, global uint *spark_at, global float *spark_power, uint points, int sparks,
                        float power, float time, float lifetime, uint seed) {
    uint s = get_global_id(0), low = 0, high = points - 1;
    float age = time / lifetime + (float)s / max(sparks, 1);
    float chosen = random_uniform(seed, s, convert_uint_sat(age), 0).x * area_below[points];
    while (low < high) {
        uint middle = low + (high - low) / 2;
        if (area_below[middle + 1] <= chosen)
            low = middle + 1;
        else
            high = middle;
    }
    spark_at[s] = low;
    spark_power[s] = power * pown(sinpi(age), 2);
}

// The first guess is no change, so what remains of the equation is its whole right side.
kernel void pose(global const float *temperature, global const float *mass, global const float *stiffness, global const uint *starts,
                 global const uint2 *neighbours, global const float2 *weights, global const uint *spark_at, global const float *spark_power,
                 global float *change, global float *remainder, global float *search, global float *diagonal, global float *products,
                 int sparks, float dt, float diffusivity, float cooling) {
    uint v = get_global_id(0);
    float gain = -cooling * mass[v] * temperature[v] - diffusivity * outflow(v, temperature, starts, neighbours, weights);
    for (int s = 0; s < sparks; s++)
        gain += spark_at[s] == v ? spark_power[s] : 0;
    change[v] = 0;
    remainder[v] = dt * gain;
    diagonal[v] = (1 + dt * cooling) * mass[v] + dt * diffusivity * stiffness[v];
    search[v] = ratio(remainder[v], diagonal[v]);
    products[v] = remainder[v] * search[v];
}

// The response is A times the direction of the search.
kernel void multiply(global const float *search, global const float *mass, global const uint *starts, global const uint2 *neighbours,
                     global const float2 *weights, global float *response, global float *products, float dt, float diffusivity, float cooling) {
    uint v = get_global_id(0);
    response[v] = (1 + dt * cooling) * mass[v] * search[v] + dt * diffusivity * outflow(v, search, starts, neighbours, weights);
    products[v] = search[v] * response[v];
}

// This goes to the lowest point along the direction of the search.
kernel void descend(global const float *search, global const float *response, global const float *diagonal, global const float *residual,
                    global const float *curvature, global float *change, global float *remainder, global float *products) {
    uint v = get_global_id(0);
    float stride = ratio(*residual, *curvature);
    change[v] += stride * search[v];
    remainder[v] -= stride * response[v];
    products[v] = remainder[v] * ratio(remainder[v], diagonal[v]);
}

// The next direction is conjugate to all the earlier ones, so it undoes none of their work.
kernel void turn(global const float *remainder, global const float *diagonal, global const float *residual, global const float *last_residual,
                 global const float *first_residual, global float *search, global float2 *effort, int iteration) {
    uint v = get_global_id(0);
    search[v] = ratio(remainder[v], diagonal[v]) + ratio(*residual, *last_residual) * search[v];
    if (v == 0)
        *effort = (float2)(iteration + 1, sqrt(ratio(*residual, *first_residual)));
}

kernel void advance(global float *temperature, global const float *change) {
    uint v = get_global_id(0);
    temperature[v] += change[v];
}

kernel void measure(global const float *temperature, global const float *mass, global float2 *moments) {
    uint v = get_global_id(0);
    moments[v] = mass[v] * temperature[v] * (float2)(1, temperature[v]);
}

// Far from a spark, the logarithm of the temperature falls evenly with the distance along the surface.
// The inverse hyperbolic sine is that logarithm, and has a value at zero too.
kernel void shade(global const float *temperature, global float *level) {
    uint v = get_global_id(0);
    level[v] = asinh(temperature[v] / 0.01f);
}

static void order(float4 *a, float4 *b) {
    float4 first = *a, second = *b;
    *a = first.w <= second.w ? first : second;
    *b = first.w <= second.w ? second : first;
}

// A face has room for so many pieces of isotherms, each from one of its edges to another. NaN is not drawn.
kernel void trace_isotherms(global const float4 *pos, global const uint3 *faces, global const float *level, global float4 *isotherms,
                            uint points, int pieces, float spacing, float3 eye) {
    uint f = get_global_id(0) / pieces, piece = get_global_id(0) % pieces;
    uint3 face = min(faces[f], points - 1);
    float4 low = (float4)(pos[face.x].xyz, level[face.x]);
    float4 middle = (float4)(pos[face.y].xyz, level[face.y]);
    float4 high = (float4)(pos[face.z].xyz, level[face.z]);
    order(&low, &middle);
    order(&middle, &high);
    order(&low, &middle);
    float wanted = spacing * (fmax(floor(low.w / spacing), 0.0f) + 1 + piece);
    float4 from = NAN, to = NAN;
    if (low.w < wanted && wanted <= high.w) {
        float4 end = wanted <= middle.w ? low : high;
        from = mix(low, high, (wanted - low.w) / (high.w - low.w));
        to = mix(end, middle, (wanted - end.w) / (middle.w - end.w));
        from.xyz = mix(from.xyz, eye, 0.003f); // This lifts the line clear of its face, whichever side is seen.
        to.xyz = mix(to.xyz, eye, 0.003f);
    }
    isotherms[2 * get_global_id(0)] = from;
    isotherms[2 * get_global_id(0) + 1] = to;
}
