kernel void start(global float *u, int n) { u[get_global_id(1) * n + get_global_id(0)] = cospi(6.0f * get_global_id(0) / n); }

kernel void halve(global float2 *spectrum) { spectrum[get_global_id(0)] /= 2; }
