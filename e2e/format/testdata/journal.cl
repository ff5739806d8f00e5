// Appends a value to a journal, whose first element counts the entries.
kernel void note(global float *journal, float value) { journal[(int)++journal[0]] = value; }

kernel void note_first(global float *journal, global const float *of) { journal[(int)++journal[0]] = of[0]; }

kernel void scale(global const float *from, global float *to, float by) { to[get_global_id(0)] = by * from[get_global_id(0)]; }

kernel void watch(global float8 *seen, int step, float3 mouse, float3 mouse_move, int buttons) {
    seen[step] = (float8)(mouse, mouse_move, buttons, 0);
}

kernel void cover(global float2 *screen, int2 window) {
    screen[get_global_id(1) * window.x + get_global_id(0)] = (float2)(get_global_id(0), get_global_id(1));
}
