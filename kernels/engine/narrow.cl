// Copies 64-bit numbers to floats, which OpenGL can read.

#include "common.h"

kernel void narrow(global const FROM *from, global TO *to) {
    size_t i = get_global_id(0);
    to[i] = JOIN(convert_, TO)(from[i]);
}
