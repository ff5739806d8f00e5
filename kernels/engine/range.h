// An automatic range, as it is kept on the device. internal/plan/range.go reads it too.

#pragma once
#include "units.h"

typedef struct {
    Units units;
    ulong base;   // the bits of the number, in the exact type, from which the ends are counted
    uint type;    // which type that is; 0 until a value has counted towards the range
    uint moment;  // the step at which the range last moved
    uint4 shown;  // the bits of the two ends: doubles for doubles, and floats otherwise
    float top;    // the upper end, scaled as a sample is but with no origin
    int unit;     // the ends count units of 2 to this power, which is 0 unless the buffer has a Coding
} Range;
