#if 0
#include "vendor/once.h"
#include "absent.h"
#endif
#include "vendor/once.h" /* a comment that
   goes on */
#include <once.h>
#  include <guarded.h>
// #include "broken.cl"
#include HEADER

kernel void report(global float *out) {
    float all[] = {once(), GUARDED, DEEP, COMPUTED, COUNT / 2, HALF / 2, 1 - NEGATIVE, sizeof(TYPE), FLAG, OPTION, RELAXED};
    for (int i = 0; i < 11; i++) out[i] = all[i];
}
