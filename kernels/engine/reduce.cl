// Takes one number out of what summary.cl found. BY counts sum, mean, min, max and rms from 0.

#include "common.h"

kernel void conclude(global const SUM *summary, global INTO *into, int lane, ulong count) {
#if BY == 1
    into[lane] = (INTO)summary[0] / count;
#elif BY == 4
    into[lane] = sqrt(summary[1] / count);
#else
    into[lane] = summary[BY];
#endif
}
