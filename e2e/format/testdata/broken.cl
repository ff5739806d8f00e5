#include "tandem/random.h"
#include "vendor/broken.h"
#line 500 "generator.py"
kernel void wrong(global float *u) {
    u[0] = missing;
}
