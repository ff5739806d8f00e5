// A size that may differ for each particle. A kernel takes SIZE_PARAMS, and calls size_of.

#pragma once
#include "common.h"

#ifdef SIZES_TYPE
#define SIZE_PARAMS float size, SIZES_TYPE sizes
#define SIZE_ARGS size, sizes
float size_of(ulong i, SIZE_PARAMS) {
    float4 v = SIZES_LOAD(i, 0);
    return size * PICK(v, SIZES_COMPONENT);
}
#else
#define SIZE_PARAMS float size
#define SIZE_ARGS size
float size_of(ulong i, SIZE_PARAMS) { return size; }
#endif
