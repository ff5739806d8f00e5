// The arithmetic of a scan, which adds up elements of type OF in type SUM.

#pragma once

#include "common.h"
#include "overflow.h"

// A signed sum that overflows is undefined, and a compiler would drop the test for it. So it is made to wrap.
#if REAL
#define PLUS(a, b) ((a) + (b))
#else
#define PLUS(a, b) (SUM)((ulong)(a) + (ulong)(b))
#endif

#ifdef CHECKED
// Whether next is the true sum of the other two. The first sum that is not has only true ones before it.
bool adds_up(SUM sum, OF term, SUM next) {
#if REAL
    return ROUNDS(next, sum + term);
#else
    ulong low = (ulong)sum + (ulong)term;
    return HOLDS(next, low, HIGH_WORD(sum) + HIGH_WORD(term) + (low < (ulong)sum));
#endif
}
#endif
