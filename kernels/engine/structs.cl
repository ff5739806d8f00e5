// Follows a copy of a user's source, and tells how its compiler lays out __tandem_struct: for each of
// __TANDEM_PARTS its offset and its size. A part is written as it follows a struct's name, as in .a[0].b

#define __TANDEM_TELL(i, part)                                                                \
    __tandem_out[2 * i] = (__global char *)&(*__tandem_one)part - (__global char *)__tandem_one; \
    __tandem_out[2 * i + 1] = sizeof((*__tandem_one)part);

__kernel void __tandem_structs(__global unsigned int *__tandem_out) {
    __global __tandem_struct *__tandem_one = (__global __tandem_struct *)__tandem_out; // It is never read.
    __tandem_out[0] = 0;
    __tandem_out[1] = sizeof(__tandem_struct) >> 16 >> 15 ? 0x7FFFFFFF : sizeof(__tandem_struct);
    __TANDEM_PARTS(__TANDEM_TELL)
}
