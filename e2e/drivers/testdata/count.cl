kernel void count(global int *data, int by) { data[0] += by; }
