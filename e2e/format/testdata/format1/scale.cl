kernel void scale(global const float *from, global float *to, float by) { to[get_global_id(0)] = by * from[get_global_id(0)]; }
