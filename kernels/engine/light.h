// Lights the surfaces that kernels draw. shaders/light.glsl does the same for shaders.

#pragma once

// What a ray finds.
typedef struct {
    float3 color;  // It is linear, and lit as if nothing cast a shadow.
    float z;       // It is the camera's, and infinite for a miss.
    float2 normal; // See pack_normal.
    float direct;  // This share of the colour comes straight from the light. It is -1 for what is not lit.
} Hit;

Hit unlit(float3 color, float z) {
    Hit hit = {color, z, (float2)0, -1};
    return hit;
}

#define MISS unlit((float3)0, INFINITY)

// A unit normal in the camera's space never points straight away from the camera, so its stereographic projection is finite.
float2 pack_normal(float3 normal) { return normal.xy / fmax(1 - normal.z, 1e-3f); }
float3 unpack_normal(float2 packed) { return (float3)(2 * packed, dot(packed, packed) - 1) / (dot(packed, packed) + 1); }

// A hit as the survey of a view holds it, where a z of 0 stands for nothing.
float4 surface_of(Hit hit) { return hit.z < INFINITY ? (float4)(hit.z, hit.normal, hit.direct) : (float4)0; }

// Only a layer that takes shadows or occlusion has an image of surfaces.
#ifdef SURVEYED
#define SURFACES_PARAM , write_only image2d_t surfaces
#define WRITE_SURFACE(pixel, hit) write_imagef(surfaces, pixel, surface_of(hit))
#else
#define SURFACES_PARAM
#define WRITE_SURFACE(pixel, hit)
#endif

// x to the 60th. On a CPU, pown costs more than all the rest of a pixel. Below 0.5 nothing shows, and the products would be denormal.
float sharpen(float x) {
    float x2 = x > 0.5f ? x * x : 0, x4 = x2 * x2, x12 = x4 * x4 * x4, x24 = x12 * x12;
    return x24 * x24 * x12;
}

// Lights a surface, of which either side may be seen. All three vectors are in the camera's space.
Hit lit(float3 color, float z, float3 normal, float3 sight, float3 sun) {
    sight = normalize(sight);
    normal = dot(normal, normal) > 0 ? normalize(normal) : -sight;
    if (dot(normal, sight) > 0) normal = -normal;
    float facing = -dot(normal, sight), rim = (1 - facing) * (1 - facing), cosine = fmax(dot(normal, sun), 0.0f);
    float gloss = cosine > 0 ? sharpen(dot(normal, normalize(sun - sight))) : 0;
    float3 direct = color * 0.64f * cosine + 0.13f * gloss;
    float3 total = color * (0.16f + 0.07f * normal.y + 0.2f * facing) + 0.05f * rim * rim + direct;
    Hit hit = {total, z, pack_normal(normal), (direct.x + direct.y + direct.z) / fmax(total.x + total.y + total.z, 1e-20f)};
    return hit;
}
