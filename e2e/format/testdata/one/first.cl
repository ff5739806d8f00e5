kernel void put(global float *out) { out[0] = 1; }
