// This library goes in front of the OpenCL loader. It waits for each launch, and prints every
// new record for the longest one. docs/drivers.md has its results.
//
//   gcc -shared -fPIC -o launches.so launches.c -Wl,--no-as-needed -l:libOpenCL.so.1
//   TANDEM_OPENCL_LIBRARY=./launches.so tandem run SCENE --frames 600
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>

#define REAL(f) ((__typeof__(&f))dlsym(RTLD_NEXT, #f))

// The device's own clock leaves out the time that a driver takes to load a kernel.
cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device, cl_command_queue_properties how, cl_int *err) {
    return REAL(clCreateCommandQueue)(context, device, how | CL_QUEUE_PROFILING_ENABLE, err);
}

// Tandem asks for no event of a launch.
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *offset, const size_t *global,
                              const size_t *local, cl_uint waits, const cl_event *wait, cl_event *unused) {
    static cl_ulong longest;
    cl_event event;
    cl_int status = REAL(clEnqueueNDRangeKernel)(queue, kernel, dims, offset, global, local, waits, wait, &event);
    if (status) return status;
    cl_ulong start = 0, end = 0;
    clWaitForEvents(1, &event);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);
    clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);
    clReleaseEvent(event);
    if (end - start > longest) {
        char name[256] = "";
        clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
        longest = end - start;
        fprintf(stderr, "longest launch: %.3f ms, %s\n", longest / 1e6, name);
    }
    return CL_SUCCESS;
}
