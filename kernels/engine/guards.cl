// Finds the bytes of a buffer's guards that no longer hold their pattern. The two guards are counted
// as one run of bytes. For the one before the buffer, and then for the one after it, it lowers a word
// of found to the first such byte, and the next word to the complement of the last.

#define BYTES_PER_ITEM 64

kernel void look(global const uchar *whole, ulong before, ulong bytes, uchar pattern, volatile global uint *found, uint slot) {
    uint start = get_global_id(0) * BYTES_PER_ITEM;
    bool after = start >= before;
    global const uchar *part = whole + start + (after ? bytes : 0);

    uchar16 changed = 0;
    for (int i = 0; i < BYTES_PER_ITEM / 16; i++) changed |= vload16(i, part) ^ pattern;
    if (all(changed == (uchar16)0)) return;

    found += 4 * slot + (after ? 2 : 0);
    for (uint i = 0; i < BYTES_PER_ITEM; i++) {
        if (part[i] == pattern) continue;
        atomic_min(found, start + i);
        atomic_min(found + 1, ~(start + i));
    }
}
