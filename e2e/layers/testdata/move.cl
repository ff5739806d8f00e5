kernel void move(global float4 *p, float4 by) { p[get_global_id(1) * get_global_size(0) + get_global_id(0)] += by; }
