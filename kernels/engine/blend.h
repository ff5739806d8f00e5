// Sums what a ray meets in one translucent layer, from front to back.

#pragma once
#include "depth_profile.h"

// A blend may know nothing of other layers, note its own moments, or dim what it adds by the rest of the profile.
#define ALONE 0
#define NOTING 1
#define DIMMED 2

typedef struct {
    float4 sum;  // It is a premultiplied colour.
    float clear; // This share of the light from further on gets through what has been added.
#ifdef ORDERED
    int purpose;
    float4 *own; // These are the layer's own bins.
    global const uint4 *bins;
    float4 range;
#endif
} Blend;

// Mesa's rusticl crashes on a constant initializer that has pointers.
Blend plain_blend(void) {
    Blend b;
    b.sum = 0;
    b.clear = 1;
#ifdef ORDERED
    b.purpose = ALONE;
#endif
    return b;
}

bool is_opaque(const Blend *b) { return b->clear <= 0.002f; }

// Adds matter of an optical depth, which extends by `reach` to either side of z.
void add_matter(Blend *b, float3 color, float thickness, float z, float reach) {
    float absorbed = b->clear * (1 - native_exp(-thickness));
    b->clear -= absorbed;
#ifdef ORDERED
    if (b->purpose != ALONE) {
        thickness = fmin(thickness, THICKEST);
        Slot slot = slot_of(z, reach, b->range);
        if (b->purpose == DIMMED) {
            absorbed *= visible_share(as_float4(b->bins[slot.bin]) - b->own[slot.bin], slot, thickness);
        } else if (!slot.hidden) {
            b->own[slot.bin].xyz += moments_of(thickness, slot);
        }
    }
#endif
    b->sum += (float4)(color, 1) * absorbed;
}
