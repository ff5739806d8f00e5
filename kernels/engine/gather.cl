// Puts each plane of a buffer in a sort's order. ELEMENT is any type of the elements' size.
kernel void gather(global const ELEMENT *from, global ELEMENT *to, global const uint *order, uint count) {
    ulong i = get_global_id(0), plane = get_global_id(1) * (ulong)count;
    if (i < count) to[plane + i] = from[plane + order[i]];
}
