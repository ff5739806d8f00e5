// Finds the first element that is NaN or infinite, and lowers alarms[slot] to its index.

#include "common.h"

// A half, a float and a double all have their exponent in their last 16 bits, of `words`.
bool is_bad(global const ushort *source, size_t i, uint words, uint lanes, uint width, ushort exponent) {
    bool bad = false;
    for (uint c = 0; c < width; c++) bad |= (source[(i * lanes + c + 1) * words - 1] & exponent) == exponent;
    return bad;
}

kernel void watch(global const ushort *source, ulong count, uint words, uint lanes, uint width, ushort exponent,
                  volatile global uint *alarms, uint slot) {
    size_t i = get_global_id(0);
    if (i >= count || !is_bad(source, i, words, lanes, width, exponent)) return;
    // Only the first of a run raises the alarm, or a buffer full of NaN would queue for one word.
    if (i == 0 || !is_bad(source, i - 1, words, lanes, width, exponent)) atomic_min(alarms + slot, (uint)min((ulong)i, (ulong)UINT_MAX - 1));
}

#ifdef SOURCE_TYPE
kernel void watch_image(SOURCE_TYPE source, volatile global uint *alarms, uint slot) {
    int3 c = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    if (!all(isfinite(SOURCE_CELL(c, 0)))) atomic_min(alarms + slot, (uint)((c.z * get_global_size(1) + c.y) * get_global_size(0) + c.x));
}
#endif
