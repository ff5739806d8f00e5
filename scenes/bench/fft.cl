// Random input for the benchmarks of fft.

#include "tandem/random.h"

kernel void random_field(global float2 *field) { field[get_global_id(0)] = random_uniform(0, get_global_id(0), 0, 0).xy - 0.5f; }
