// The work of the rows sort-64m, scan-64m and reduce-64m, done by NVIDIA's CUB. It prints the median ms of each.
// The sort is timed without the kernel that writes its new keys, which Tandem's row includes.
//
//     nvcc -O3 -arch=sm_90 cub.cu -o cub && ./cub [LENGTH]

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

static void check(cudaError_t status) {
	if (status == cudaSuccess) return;
	fprintf(stderr, "%s\n", cudaGetErrorString(status));
	exit(1);
}

template <class T> static T *allocate(size_t count) {
	T *memory;
	check(cudaMalloc(&memory, count * sizeof(T)));
	check(cudaMemset(memory, 0, count * sizeof(T)));
	return memory;
}

// Random bits, by the finaliser of SplitMix64.
template <class T> __global__ void randomise(T *values, int count, unsigned draw, unsigned mask) {
	unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
	unsigned long long z = ((unsigned long long)draw << 32 | i) * 0x9E3779B97F4A7C15ull;
	z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9ull;
	z = (z ^ z >> 27) * 0x94D049BB133111EBull;
	if (i < count) values[i] = (unsigned)(z >> 32) & mask;
}

// A sample is the mean of `batch` calls of work, after one of prepare. As in all of CUB, work with
// no temporary memory only says how much it needs.
template <class Prepare, class Work> static void measure(const char *name, int batch, Prepare prepare, Work work) {
	enum { SAMPLES = 41 };
	size_t bytes = 0;
	check(work(nullptr, bytes));
	char *temporary = allocate<char>(bytes);
	cudaEvent_t start, end;
	check(cudaEventCreate(&start));
	check(cudaEventCreate(&end));
	float times[SAMPLES];
	for (int sample = 0; sample < SAMPLES; sample++) {
		prepare(sample);
		check(cudaEventRecord(start));
		for (int i = 0; i < batch; i++) check(work(temporary, bytes));
		check(cudaEventRecord(end));
		check(cudaEventSynchronize(end));
		check(cudaEventElapsedTime(&times[sample], start, end));
	}
	std::sort(times, times + SAMPLES);
	printf("%s %.4f ms\n", name, times[SAMPLES / 2] / batch);
	check(cudaFree(temporary));
}

int main(int argc, char **argv) {
	int count = argc > 1 ? atoi(argv[1]) : 1 << 26, blocks = (count + 255) / 256;

	cub::DoubleBuffer<unsigned> keys(allocate<unsigned>(count), allocate<unsigned>(count));
	cub::DoubleBuffer<unsigned> values(allocate<unsigned>(count), allocate<unsigned>(count));
	measure("sort", 1, [&](int sample) { randomise<<<blocks, 256>>>(keys.Current(), count, sample, ~0u); },
		[&](void *temporary, size_t &bytes) { return cub::DeviceRadixSort::SortPairs(temporary, bytes, keys, values, count); });

	unsigned *flags = keys.Current(), *offsets = keys.Alternate();
	randomise<<<blocks, 256>>>(flags, count, 0, 1);
	measure("scan", 20, [](int) {},
		[&](void *temporary, size_t &bytes) { return cub::DeviceScan::ExclusiveSum(temporary, bytes, flags, offsets, count); });

	float *terms = allocate<float>(count), *total = allocate<float>(1);
	randomise<<<blocks, 256>>>(terms, count, 0, 0xFFFFFF);
	measure("reduce", 20, [](int) {},
		[&](void *temporary, size_t &bytes) { return cub::DeviceReduce::Sum(temporary, bytes, terms, total, count); });
}
