// The work of the rows fft-4k and fft-512, done by NVIDIA's cuFFT. It prints the median ms of each, in place and out of place.
//
//     nvcc -O3 -arch=sm_90 cufft.cu -lcufft -o cufft && ./cufft

#include <cufft.h>

#include "peer.cuh"

// Each sample starts from new values, and is short enough for them to stay finite.
static void measure(const char *name, cufftHandle plan, int count) {
	cufftComplex *field = allocate<cufftComplex>(count), *other = allocate<cufftComplex>(count);
	auto prepare = [&](int sample) { randomise<<<2 * count / 256, 256>>>((float *)field, 2 * count, sample, 1); };
	for (cufftComplex *into : {field, other}) {
		printf("%s ", name);
		time_work(into == field ? "in place" : "out of place", 6, prepare, [&] { return cufftExecC2C(plan, field, into, CUFFT_FORWARD); });
	}
	check(cudaFree(field));
	check(cudaFree(other));
	check(cufftDestroy(plan));
}

int main() {
	cufftHandle plan;
	check(cufftPlan2d(&plan, 4096, 4096, CUFFT_C2C));
	measure("fft-4k", plan, 4096 * 4096);
	check(cufftPlan3d(&plan, 512, 512, 512, CUFFT_C2C));
	measure("fft-512", plan, 512 * 512 * 512);
}
