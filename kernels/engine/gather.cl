// Puts each plane of a buffer in a sort's order. An element is so many WORDS, and a work-item moves one of those.
kernel void gather(global const WORD *from, global WORD *to, global const uint *order, uint count) {
    ulong i = get_global_id(0) / WORDS, word = get_global_id(0) % WORDS, plane = get_global_id(1) * (ulong)count;
    if (i < count) to[(plane + i) * WORDS + word] = from[(plane + order[i]) * WORDS + word];
}
