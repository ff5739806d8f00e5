kernel void put(global float *out) { out[1] = 2; }
