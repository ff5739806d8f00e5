// What the programs that time NVIDIA's libraries share.

#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>

template <class Status> static void check(Status status) {
	if (status == 0) return;
	fprintf(stderr, "a call failed with status %d\n", (int)status);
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

// Prints the median time of work. A sample is the mean of `batch` calls of it, after one of prepare.
template <class Prepare, class Work> static void time_work(const char *name, int batch, Prepare prepare, Work work) {
	enum { SAMPLES = 41 };
	cudaEvent_t start, end;
	check(cudaEventCreate(&start));
	check(cudaEventCreate(&end));
	float times[SAMPLES];
	for (int sample = 0; sample < SAMPLES; sample++) {
		prepare(sample);
		check(cudaEventRecord(start));
		for (int i = 0; i < batch; i++) check(work());
		check(cudaEventRecord(end));
		check(cudaEventSynchronize(end));
		check(cudaEventElapsedTime(&times[sample], start, end));
	}
	std::sort(times, times + SAMPLES);
	printf("%s %.4f ms\n", name, times[SAMPLES / 2] / batch);
}
