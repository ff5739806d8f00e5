// Starts a shadow map, to which the layers that kernels draw then add. With DRAWN, it starts from what OpenGL has drawn.

#include "view.h"

#ifdef DRAWN
kernel void begin(int2 window, global uint2 *samples, read_only image2d_t drawn) {
    PIXEL;
    float z = read_imagef(drawn, exact, p).x;
    samples[p.y * window.x + p.x] = (uint2)(z > 0 ? ~as_uint(z) : 0, 0);
}
#else
kernel void begin(int2 window, global uint2 *samples) {
    PIXEL;
    samples[p.y * window.x + p.x] = 0;
}
#endif
