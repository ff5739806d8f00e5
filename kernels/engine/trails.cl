// Each particle's last `places` positions, in a ring of their exact type. The newest slot is rewritten
// in every step, and the ring turns once in `every` steps. A slot without a position has all its bits
// set. That is NaN, and among integers it is marked by a w that is not 0.

#include "common.h"

#define SLOT JOIN(POSITION_EXACT, 4)

SLOT slot_of(POSITION_TYPE position, size_t i) { return (SLOT)(POSITION_EXACT_LOAD(i).xyz, 0); }

kernel void begin(POSITION_TYPE position, global SLOT *ring, int places) {
    size_t i = get_global_id(0);
    ring[i * places] = slot_of(position, i);
    global uint4 *rest = (global uint4 *)(ring + i * places + 1);
    for (size_t k = 0; k < (places - 1) * sizeof(SLOT) / sizeof(uint4); k++) rest[k] = UINT_MAX;
}

kernel void follow(POSITION_TYPE position, global SLOT *ring, int places, int every, ulong done) {
    size_t i = get_global_id(0);
    ring[i * places + (done / every + 1) % places] = slot_of(position, i);
}
