// Copies numbers that OpenGL cannot read, or that a float cannot hold as they are, to floats.

#include "units.h"

#if defined(FROM)
kernel void narrow(global const FROM *from, global TO *to) {
    size_t i = get_global_id(0);
    to[i] = JOIN(convert_, TO)(from[i]);
}

#elif defined(SOURCE_TYPE)
kernel void narrow_values(SOURCE_PARAMS, global float *to) {
    size_t i = get_global_id(0);
    to[i] = SAMPLE(SOURCE, i);
}

#else
kernel void narrow_positions(POSITION_TYPE position, float8 world, global float4 *to) {
    size_t i = get_global_id(0);
    to[i] = (float4)(PLACE(POSITION, i), 1);
#ifdef MARKED // see trails.cl
    if (position[i].w) to[i] = NAN;
#endif
}
#endif
