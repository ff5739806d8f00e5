// Each particle's last `places` positions, in a ring. The newest slot is rewritten in every
// step, and the ring turns once in `every` steps.

#include "common.h"

kernel void begin(POSITION_TYPE position, global float4 *ring, int places) {
    size_t i = get_global_id(0);
    for (int k = 0; k < places; k++) ring[i * places + k] = k ? (float4)NAN : POSITION_LOAD(i, 0);
}

kernel void follow(POSITION_TYPE position, global float4 *ring, int places, int every, ulong done) {
    size_t i = get_global_id(0);
    ring[i * places + (done / every + 1) % places] = POSITION_LOAD(i, 0);
}
