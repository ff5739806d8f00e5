// What the GROUP work-items of a group compute together. A warp is WARP neighbours among them. NVIDIA's
// GPUs run those in step and pass values between their registers. Elsewhere they use local memory, so
// every item of the group must make each call. SUM is the type of the sums, and PLUS adds two.

#pragma once

#include "common.h"

#define GROUPED __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define WARP (GROUP < 32 ? GROUP : 32)
#define WARPS (GROUP / WARP)

// An index into local memory, with a gap after every WARP elements. Items whose indices are a power of two apart then use different banks.
#define PADDED(i) ((i) + (i) / WARP)

#if defined(__NV_CL_C_VERSION) && GROUP >= 32 && !defined(PORTABLE)
#define HARDWARE_WARPS

void warp_barrier(void) { asm volatile("bar.warp.sync -1;" ::: "memory"); }

// The value of the item that is `reach` earlier in the warp, or the item's own if there is none.
SUM from_earlier(SUM own, uint reach) {
    union {
        SUM value;
        uint words[sizeof(SUM) / 4];
    } bits = {own};
    for (int k = 0; k < sizeof(SUM) / 4; k++) asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(bits.words[k]) : "r"(reach));
    return bits.value;
}

// The sum of the values of the earlier items. total gets that of all. space has GROUP elements.
SUM sum_before(local SUM *space, SUM own, SUM *total) {
    uint lane = get_local_id(0) % WARP, warp = get_local_id(0) / WARP;
#pragma unroll
    for (uint reach = 1; reach < WARP; reach *= 2) {
        SUM earlier = from_earlier(own, reach);
        if (lane >= reach) own = PLUS(earlier, own);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane == WARP - 1) space[warp] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    SUM all = 0, before = 0;
#pragma unroll
    for (uint w = 0; w < WARPS; w++) {
        if (w == warp) before = all;
        all = PLUS(all, space[w]);
    }
    *total = all;
    own = from_earlier(own, 1);
    return lane > 0 ? PLUS(before, own) : before;
}
#else
void warp_barrier(void) { barrier(CLK_LOCAL_MEM_FENCE); }

SUM sum_before(local SUM *space, SUM own, SUM *total) {
    uint item = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    space[item] = own;
    for (uint reach = 1; reach < GROUP; reach *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item >= reach) own = PLUS(space[item - reach], own);
        barrier(CLK_LOCAL_MEM_FENCE);
        space[item] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    *total = space[GROUP - 1];
    return item > 0 ? space[item - 1] : 0;
}
#endif
