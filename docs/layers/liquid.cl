// A pool with rings on it, and the crown of a splash. The particles are 0.025 apart.

#include "tandem/random.h"

#define SPACING 0.025f
#define POOL (80 * 80 * 8)
#define CROWN (64 * 14)

kernel void splash(global float4 *pos) {
    int i = get_global_id(0);
    float4 random = random_uniform(1, i, 0, 0);
    if (i < POOL) {
        float3 p = SPACING * ((float3)(i % 80 - 40, i / 80 % 80 - 40, i / 6400) + 0.5f);
        float r = length(p.xy), wave = 0.1f * cos(26 * r) * exp(-1.5f * r) + 0.03f * sin(9 * p.x + 5 * p.y);
        pos[i] = (float4)(p.xy, p.z * (1 + wave), 1);
        return;
    }
    // The crown has rows of 64 particles and 11 fingers. The particles after it are drops above the fingers.
    int k = i - POOL;
    float angle = 2 * M_PI_F * (k % 64) / 64, rise = k / 64 * SPACING * (0.85f + 0.2f * cos(11 * angle));
    if (k >= CROWN) {
        angle = 2 * M_PI_F * (k % 11 + 0.3f * random.x - 0.15f) / 11;
        rise = 0.36f + 0.07f * (k - CROWN) / 11 + 0.08f * random.y;
    }
    float r = 0.22f + 0.9f * rise * rise;
    pos[i] = (float4)(r * cos(angle), r * sin(angle), 0.19f + rise, 1);
}

// The floor is a sheet, whose tiles are ten of its squares wide.
kernel void lay_tiles(global float4 *ground, global float *tiles) {
    int x = get_global_id(0), y = get_global_id(1), i = y * get_global_size(0) + x;
    ground[i] = (float4)(0.0125f * (x - 99.5f), 0.0125f * (y - 99.5f), 0, 1);
    tiles[i] = (x / 10 + y / 10) % 2;
}
