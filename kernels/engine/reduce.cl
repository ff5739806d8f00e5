// Takes one number out of a summary. BY counts sum, mean, min, max and rms from 0.

#include "common.h"
#include "overflow.h"

#define SUM4 JOIN(SUM, 4)

#if REAL
// A class of values counts only beside the next larger one.
SUM conclusion(SUM4 s, ulong count) {
#if BY == 0 || BY == 1
    SUM divisor = BY == 1 ? count : 1;
    if (s.y == 0) return BY == 1 ? s.x / divisor : s.x;
    s.y += s.x * SHRINK;
    return (BY == 1 ? s.y / divisor : s.y) * GROW;
#elif BY == 4
    if (s.y != 0) return sqrt((s.y + s.x * SHRINK * SHRINK) / count) * GROW;
    if (s.x != 0) return sqrt((s.x + s.z * SHRINK * SHRINK) / count);
    return sqrt(s.z / count) * SHRINK;
#else
    return BY == 2 ? s.z : s.w;
#endif
}
#else
INTO conclusion(SUM4 s, ulong count) {
#if BY == 2 || BY == 3
    return BY == 2 ? s.z : s.w;
#elif INTO_REAL
    // The words of a negative sum would cancel, so those of its magnitude are converted.
    bool negative = s.y < 0;
    ulong low = negative ? -(ulong)s.x : s.x, high = negative ? ~s.y + (low == 0) : s.y;
    INTO sum = (INTO)high * 0x1p64f + (INTO)low;
    if (BY == 1) sum /= count;
    return negative ? -sum : sum;
#else
    return s.x;
#endif
}
#endif

// Each work-item has one component of the result.
kernel void conclude(global const SUM4 *summaries, global INTO *into, ulong count FLAG_PARAMS) {
    uint lane = get_global_id(0);
    // Of no elements, every result is 0. A NaN or an infinity would count as a blow-up.
    SUM4 s = count > 0 ? summaries[lane] : (SUM4)(0);
    count = max(count, (ulong)1);
    INTO result = conclusion(s, count);
    into[lane] = result;
#if REAL
    MUST_FIT(ROUNDS(result, conclusion(s, count)));
#elif BY == 0
    MUST_FIT(HOLDS(result, s.x, s.y));
#else
    MUST_FIT(HOLDS(result, BY == 2 ? s.z : s.w, HIGH_WORD(BY == 2 ? s.z : s.w)));
#endif
}
