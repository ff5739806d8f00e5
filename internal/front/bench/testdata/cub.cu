// The work of the rows sort-64m, scan-64m, reduce-64m and histogram-64m, done by NVIDIA's CUB. It prints the median ms of each.
// The sort is timed without the kernel that writes its new keys, which Tandem's row includes.
//
//     nvcc -O3 -arch=sm_90 cub.cu -o cub && ./cub [LENGTH]

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "peer.cuh"

// As in all of CUB, work with no temporary memory only says how much it needs.
template <class Prepare, class Work> static void measure(const char *name, int batch, Prepare prepare, Work work) {
	size_t bytes = 0;
	check(work(nullptr, bytes));
	char *temporary = allocate<char>(bytes);
	time_work(name, batch, prepare, [&] { return work(temporary, bytes); });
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

	unsigned *counts = allocate<unsigned>(256);
	measure("histogram", 20, [](int) {}, [&](void *temporary, size_t &bytes) {
		return cub::DeviceHistogram::HistogramEven(temporary, bytes, terms, counts, 257, 0.0f, 0x1p24f, count);
	});
}
