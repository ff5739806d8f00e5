// The launches of the row passes-1k, from a bare loop on the first device. It prints the median ms of a thousand.
//
//     cc -O2 bare.c -lOpenCL -o bare && ./bare "$(cat scenes/bench/load.cl)"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
	struct timespec t;
	clock_gettime(CLOCK_MONOTONIC, &t);
	return t.tv_sec * 1e3 + t.tv_nsec / 1e6;
}

static int ascending(const void *a, const void *b) { return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b); }

int main(int argc, const char **argv) {
	enum { SAMPLES = 31, STEPS = 6, PASSES = 1000 };
	cl_platform_id platform;
	cl_device_id device;
	if (argc != 2 || clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) return 1;
	cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
	cl_program program = clCreateProgramWithSource(context, 1, argv + 1, NULL, NULL);
	if (clBuildProgram(program, 1, &device, "", NULL, NULL)) return 1;
	cl_kernel kernel = clCreateKernel(program, "nudge", NULL);
	static float zeros[1024];
	size_t range = 1024;
	cl_mem u = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
	cl_int failed = clSetKernelArg(kernel, 0, sizeof u, &u);
	double times[SAMPLES];
	for (int sample = 0; sample < SAMPLES; sample++) {
		double start = now();
		for (int i = 0; i < STEPS * PASSES; i++) {
			float by = i % PASSES;
			failed |= clSetKernelArg(kernel, 1, sizeof by, &by);
			failed |= clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &range, NULL, 0, NULL, NULL);
		}
		failed |= clFinish(queue);
		times[sample] = (now() - start) / STEPS;
	}
	qsort(times, SAMPLES, sizeof *times, ascending);
	if (!failed) printf("%.2f ms\n", times[SAMPLES / 2]);
	return failed != 0;
}
