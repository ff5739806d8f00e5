// Follows a copy of a user's source, and tells what its typedefs and structs are: for each of
// __TANDEM_NAMES its size, and which of __TANDEM_CANDIDATES it is (0 for none).

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define __TANDEM_IS(T, candidate, number) __builtin_types_compatible_p(T, candidate) ? number :
#define __TANDEM_TELL(i, T)              \
    __tandem_out[2 * i] = sizeof(T);     \
    __tandem_out[2 * i + 1] = __TANDEM_CANDIDATES(__TANDEM_IS, T) 0;

kernel void __tandem_types(global unsigned int *__tandem_out) { __TANDEM_NAMES(__TANDEM_TELL) }
