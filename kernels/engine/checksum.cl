// Adds a hash of a buffer's bytes to a sum. The order of the additions does not matter.

uint mixed(uint word, ulong place) {
    uint h = (word ^ (uint)place * 0x9E3779B9u) + (uint)(place >> 32);
    h = (h ^ h >> 16) * 0x85EBCA6Bu;
    return (h ^ h >> 13) * 0xC2B2AE35u;
}

kernel void checksum(global const uint *words, ulong bytes, global uint *sum) {
    uint own = 0;
    for (ulong i = get_global_id(0); i < bytes / 4; i += get_global_size(0)) own += mixed(words[i], i);
    ulong last = bytes / 4 * 4 + get_global_id(0);
    if (last < bytes) own += mixed(((global const uchar *)words)[last], last);
    atomic_add(sum, own);
}
