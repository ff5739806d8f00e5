// Tells the host of a result that its type cannot hold. A kernel's last parameter is followed by
// FLAG_PARAMS. Without CHECKED, all of this is nothing.

#pragma once

#ifdef CHECKED
#define FLAG_PARAMS , global uint *flags, uint flag
#define MUST_FIT(condition) if (!(condition)) flags[flag] = 1
#else
#define FLAG_PARAMS
#define MUST_FIT(condition)
#endif

// The upper half of an integer that is widened to 128 bits.
#define HIGH_WORD(v) ((v) < 0 ? -1L : 0L)

// Whether the integer `stored` has the value of these two halves.
#define HOLDS(stored, low, high) ((ulong)(stored) == (ulong)(low) && HIGH_WORD(stored) == (long)(high))

// Whether the float `stored` is the double `exact`, but for rounding.
#define ROUNDS(stored, exact) (!(fabs((stored) - (exact)) > fabs(exact) / 100))
