// Copies one field out of each of a buffer's structs, in words of the type WORD. All numbers count such words.
// An element of `to` has 2^shift of them, of which the field gives the first `used`. The rest is a vector's padding.
kernel void gather_field(global const WORD *from, global WORD *to, ulong count, uint stride, uint offset, uint used, uint shift) {
    ulong i = get_global_id(0), element = i >> shift;
    uint word = i - (element << shift);
    if (element < count) to[i] = word < used ? from[element * stride + offset + word] : (WORD)0;
}
