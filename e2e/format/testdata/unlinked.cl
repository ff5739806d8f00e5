float elsewhere(float);

kernel void unlinked(global float *u) { u[0] = elsewhere(u[1]); }
