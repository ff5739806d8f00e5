// Finds the first element that is NaN and the first that is infinite. Each SPAN elements have two
// words of alarms, from alarms[2 * slot] on. It lowers them to the two indices within that span.

#include "common.h"

#define HAS_NAN 1
#define HAS_INFINITY 2

void raise_alarms(volatile global uint *alarms, uint slot, uint kinds, ulong index) {
    volatile global uint *words = alarms + 2 * (slot + index / SPAN);
    uint at = index % SPAN;
    if (kinds & HAS_NAN) atomic_min(words, at);
    if (kinds & HAS_INFINITY) atomic_min(words + 1, at);
}

// A half, a float and a double all have their exponent in their last 16 bits, of `words`.
// With all of the exponent set, a number is infinite if its fraction is zero, and otherwise NaN.
uint kinds_at(global const ushort *source, size_t i, uint words, uint lanes, uint width, ushort exponent) {
    uint kinds = 0;
    for (uint c = 0; c < width; c++) {
        global const ushort *number = source + (i * lanes + c) * words;
        if ((number[words - 1] & exponent) != exponent) continue;
        uint fraction = number[words - 1] & 0x7FFF & ~exponent;
        for (uint w = 0; w + 1 < words; w++) fraction |= number[w];
        kinds |= fraction ? HAS_NAN : HAS_INFINITY;
    }
    return kinds;
}

kernel void watch(global const ushort *source, ulong count, uint words, uint lanes, uint width, ushort exponent,
                  volatile global uint *alarms, uint slot) {
    size_t i = get_global_id(0);
    if (i >= count) return;
    uint kinds = kinds_at(source, i, words, lanes, width, exponent);
    // Only the first of a run raises the alarm, or a buffer full of NaN would queue for one word.
    if (kinds && i > 0) kinds &= ~kinds_at(source, i - 1, words, lanes, width, exponent);
    raise_alarms(alarms, slot, kinds, i);
}

#ifdef NUMBERS
// In a packed struct a number may lie at any byte. Its size tells a half, a float and a double apart.
uint kind_of(global const uchar *number, uint size) {
    uint exponent = size == 2 ? 0x7C00 : size == 4 ? 0x7F80 : 0x7FF0, top = number[size - 1] << 8 | number[size - 2];
    if ((top & exponent) != exponent) return 0;
    uint fraction = top & 0x7FFF & ~exponent;
    for (uint b = 0; b + 2 < size; b++) fraction |= number[b];
    return fraction ? HAS_NAN : HAS_INFINITY;
}

// Each struct has NUMBERS to look at, each with its offset and its size. A work-item takes one number of one struct.
kernel void watch_structs(global const uchar *source, ulong count, uint stride, global const uint2 *numbers,
                          volatile global uint *alarms, uint slot) {
    ulong i = get_global_id(0) / NUMBERS;
    if (i >= count) return;
    uint2 place = numbers[get_global_id(0) % NUMBERS];
    global const uchar *number = source + i * stride + place.x;
    uint kinds = kind_of(number, place.y);
    if (kinds && i > 0) kinds &= ~kind_of(number - stride, place.y);
    raise_alarms(alarms, slot, kinds, i);
}
#endif

#ifdef SOURCE_TYPE
kernel void watch_image(SOURCE_TYPE source, volatile global uint *alarms, uint slot) {
    int3 c = (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
    uint kinds = (any(isnan(SOURCE_CELL(c, 0))) ? HAS_NAN : 0) | (any(isinf(SOURCE_CELL(c, 0))) ? HAS_INFINITY : 0);
    raise_alarms(alarms, slot, kinds, (c.z * get_global_size(1) + c.y) * get_global_size(0) + c.x);
}
#endif
