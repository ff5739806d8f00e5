// Running sums on a CPU. Each group of GROUP items has a span of the elements, and goes through it
// a tile at a time, RUN neighbours to an item.

#include "scan.h"

#define GROUPED __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// The sum of the values of the earlier items. That of all is left in sums[GROUP - 1].
SUM before(local SUM *sums, SUM own) {
    int item = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[item] = own;
    for (int reach = 1; reach < GROUP; reach *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item >= reach) own = PLUS(own, sums[item - reach]);
        barrier(CLK_LOCAL_MEM_FENCE);
        sums[item] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return item > 0 ? sums[item - 1] : 0;
}

SUM sum_of_run(global const OF *of, ulong first, ulong count) {
    SUM sum = 0;
    for (ulong i = first, end = min(first + RUN, count); i < end; i++) sum = PLUS(sum, of[i]);
    return sum;
}

kernel GROUPED void sum_spans(global const OF *of, global SUM *spans, ulong count, ulong span) {
    local SUM sums[GROUP];
    ulong first = get_group_id(0) * span + get_local_id(0) * RUN;
    SUM sum = 0;
    for (ulong tile = 0; tile < span; tile += GROUP * RUN) sum = PLUS(sum, sum_of_run(of, first + tile, count));
    before(sums, sum);
    if (get_local_id(0) == 0) spans[get_group_id(0)] = sums[GROUP - 1];
}

// The sums start at into[at], which may be of[0]. With closed, the total follows them.
kernel GROUPED void scan(global const OF *of, global SUM *into, global const SUM *spans, ulong count, ulong span, uint at, int inclusive, int closed FLAG_PARAMS) {
    local SUM sums[GROUP];
    SUM earlier = 0;
    for (uint i = get_local_id(0); i < get_group_id(0); i += GROUP) earlier = PLUS(earlier, spans[i]);
    before(sums, earlier);
    earlier = sums[GROUP - 1];
    for (ulong tile = 0; tile < span; tile += GROUP * RUN) {
        ulong first = get_group_id(0) * span + tile + get_local_id(0) * RUN, end = min(first + RUN, count);
        SUM sum = PLUS(earlier, before(sums, sum_of_run(of, first, count)));
        earlier = PLUS(earlier, sums[GROUP - 1]);
        for (ulong i = first; i < end; i++) {
            SUM next = PLUS(sum, of[i]);
            MUST_FIT(adds_up(sum, of[i], next) || (i + 1 == count && !inclusive && !closed));
            into[at + i] = inclusive ? next : sum;
            sum = next;
        }
        if (closed && first < count && end == count) into[at + count] = sum;
    }
}
