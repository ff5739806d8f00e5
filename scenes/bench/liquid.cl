// A pool of particles for `tandem bench`, with waves on it and a few crowns of spray above.

#include "tandem/random.h"

// The pool goes from -1 to 1 in x and z, and is `across` particles wide. The last fiftieth of the particles are the splashes.
kernel void pool(global float4 *pos, int n, int across, ulong seed) {
    int i = get_global_id(0), still = n - n / 50;
    float spacing = 2.0f / across;
    float4 random = random_uniform(seed, i, 0, 0);
    if (i < still) {
        float3 p = spacing * ((float3)(i % across, i / (across * across), i / across % across) + 0.5f + 0.1f * (random.xyz - 0.5f)) - (float3)(1, 0, 1);
        float ring = length(p.xz - (float2)(0.2f, -0.1f));
        float wave = 0.1f * sin(7 * p.x + 3 * p.z) + 0.06f * sin(5 * p.x - 11 * p.z) + 0.07f * cos(28 * ring) * exp(-2 * ring);
        pos[i] = (float4)(p.x, p.y * (1 + wave), p.z, 1);
        return;
    }
    // A crown is a flaring sheet, whose rim breaks into fingers and drops.
    int crown = i % 5;
    float2 middle = 0.26f * sqrt((float)crown) * (float2)(cos(2.4f * crown), sin(2.4f * crown));
    float angle = 2 * M_PI_F * random.x, level = spacing * still / (across * across);
    float rise = random.w < 0.04f ? 0.8f + random.y : random.y * (0.75f + 0.25f * sin(11 * angle + crown));
    float radius = 0.07f + 0.08f * rise * rise + (rise > 1 ? 0.1f : 0.004f) * random.z;
    pos[i] = (float4)(middle.x + radius * cos(angle), 0.85f * level + 0.25f * rise, middle.y + radius * sin(angle), 1);
}
