// Follows a copy of a user's source, and tells what its typedefs and structs are: for each of
// TANDEM_NAMES its size, and which of TANDEM_CANDIDATES it is (0 for none).

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define TANDEM_IS(T, candidate, number) __builtin_types_compatible_p(T, candidate) ? number :
#define TANDEM_TELL(i, T)              \
    tandem_out[2 * i] = sizeof(T);     \
    tandem_out[2 * i + 1] = TANDEM_CANDIDATES(TANDEM_IS, T) 0;

kernel void tandem_types(global unsigned int *tandem_out) { TANDEM_NAMES(TANDEM_TELL) }
