// Running sums on a GPU. Each group has a tile of ROWS rows, in each of which an item has four neighbours.
// The sum of the earlier tiles comes from tile_sums, or with LEVELS from scan_chain.h.

#include "scan.h"
#include "warp.h"
#ifdef LEVELS
#include "scan_chain.h"
#endif

#define OF4 JOIN(OF, 4)
#define SUM4 JOIN(SUM, 4)
#define TILE (4 * GROUP * ROWS)

// Reads the item's elements of a tile that has so many. Those past its end are zeros.
void load_rows(OF4 *rows, global const OF *tile, uint length) {
    uint item = get_local_id(0);
    if (length == TILE) {
#pragma unroll
        for (uint r = 0; r < ROWS; r++) rows[r] = ((global const OF4 *)tile + item)[r * GROUP];
        return;
    }
#pragma unroll
    for (uint r = 0; r < ROWS; r++) {
        uint i = 4 * (r * GROUP + item);
        rows[r] = (OF4)(i < length ? tile[i] : (OF)0, i + 1 < length ? tile[i + 1] : (OF)0, i + 2 < length ? tile[i + 2] : (OF)0, i + 3 < length ? tile[i + 3] : (OF)0);
    }
}

SUM sum_of_four(OF4 terms) {
    SUM sum = PLUS((SUM)0, terms.x);
    sum = PLUS(sum, terms.y);
    sum = PLUS(sum, terms.z);
    return PLUS(sum, terms.w);
}

kernel GROUPED void sum_tiles(global const OF *of, global SUM *tile_sums, ulong count) {
    local SUM space[GROUP];
    ulong start = get_group_id(0) * (ulong)TILE;
    OF4 rows[ROWS];
    load_rows(rows, of + start, min(count - start, (ulong)TILE));
    SUM sum = 0;
#pragma unroll
    for (uint r = 0; r < ROWS; r++) sum = PLUS(sum, sum_of_four(rows[r]));
    sum_before(space, sum, &sum);
    if (get_local_id(0) == 0) tile_sums[get_group_id(0)] = sum;
}

// Leaves in starts, for each four elements, the sum of the tile's earlier ones. Returns the sum of the tile.
SUM scan_tile(local SUM *starts, local SUM *space, const OF4 *rows) {
    uint item = get_local_id(0);
#pragma unroll
    for (uint r = 0; r < ROWS; r++) starts[PADDED(r * GROUP + item)] = sum_of_four(rows[r]);
    barrier(CLK_LOCAL_MEM_FENCE);
    SUM sum = 0, total;
    for (uint k = 0; k < ROWS; k++) sum = PLUS(sum, starts[PADDED(item * ROWS + k)]);
    sum = sum_before(space, sum, &total);
    for (uint k = 0; k < ROWS; k++) {
        SUM own = starts[PADDED(item * ROWS + k)];
        starts[PADDED(item * ROWS + k)] = sum;
        sum = PLUS(sum, own);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
}

// The sums start at into[at], which is a multiple of four and may be of[0]. With closed, the total follows them.
kernel GROUPED void scan(global const OF *of, global SUM *into, global TILE_SUM *tile_sums, ulong count, uint at, int inclusive, int closed FLAG_PARAMS) {
    local SUM space[GROUP], starts[PADDED(ROWS * GROUP)];
#ifdef LEVELS
    local uint taken;
    Turn turn = take_turn(tile_sums, &taken);
    uint tile = turn.tile;
#else
    uint tile = get_group_id(0);
#endif
    ulong start = tile * (ulong)TILE;
    uint length = min(count - start, (ulong)TILE);
    bool is_last = start + length == count;
    OF4 rows[ROWS];
    load_rows(rows, of + start, length);
    SUM total = scan_tile(starts, space, rows);
#ifdef LEVELS
    SUM earlier = sum_of_earlier_tiles(tile_sums, space, turn, total);
#else
    SUM earlier = tile > 0 ? tile_sums[tile] : 0;
#endif

    into += at + start;
    uint stored = is_last && !inclusive && !closed ? length - 1 : length; // So many elements count in a sum that is stored.
    bool fits = true;
#pragma unroll
    for (uint r = 0; r < ROWS; r++) {
        uint four = r * GROUP + get_local_id(0), i = 4 * four;
        OF terms[4] = {rows[r].x, rows[r].y, rows[r].z, rows[r].w};
        SUM sums[5] = {PLUS(earlier, starts[PADDED(four)])};
#pragma unroll
        for (uint k = 0; k < 4; k++) {
            sums[k + 1] = PLUS(sums[k], terms[k]);
#ifdef CHECKED
            fits &= adds_up(sums[k], terms[k], sums[k + 1]) | (i + k >= stored);
#endif
        }
        SUM4 results = inclusive ? (SUM4)(sums[1], sums[2], sums[3], sums[4]) : (SUM4)(sums[0], sums[1], sums[2], sums[3]);
        if (i + 4 <= length) {
            ((global SUM4 *)into)[four] = results;
        } else {
            if (i < length) into[i] = results.x;
            if (i + 1 < length) into[i + 1] = results.y;
            if (i + 2 < length) into[i + 2] = results.z;
        }
        if (closed && is_last && four == (length - 1) / 4) into[length] = sums[4];
    }
    MUST_FIT(fits);
}
