// A size that may differ for each particle. A kernel takes SIZE_PARAMS, and calls size_of.

#pragma once
#include "units.h"

#ifdef SIZES_TYPE
#define SIZE_PARAMS SIZES_PARAMS
#define SIZE_ARGS SIZES_ARGS
float size_of(ulong i, SIZE_PARAMS) { return share_of(SAMPLE(SIZES, i), SIZES_UNITS); }
#else
#define SIZE_PARAMS float size
#define SIZE_ARGS size
float size_of(ulong i, SIZE_PARAMS) { return size; }
#endif
