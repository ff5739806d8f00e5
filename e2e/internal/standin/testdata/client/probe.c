// These scenarios ask what the driver is and can do.
#include "client.h"
#include <stdlib.h>
#include <unistd.h>

static void create_each_way(void) {
	cl_device_type type;
	DO(clGetDeviceInfo, device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
	cl_context_properties plain[] = {properties[0], properties[1], 0};
	for (int i = 0; i < 4; i++) {
		cl_context_properties *list = i % 2 ? properties : plain;
		cl_context made = i < 2 ? NEW(clCreateContextFromType, list, type, NULL, NULL) : NEW(clCreateContext, list, 1, &device, NULL, NULL);
		if (!made) continue;
		printf("ok ");
		DO(clReleaseContext, made);
	}
}

static void ask_device_behind_gl(void) {
	__typeof__(&clGetGLContextInfoKHR) info = clGetExtensionFunctionAddressForPlatform(platform, "clGetGLContextInfoKHR");
	cl_device_id behind = NULL;
	size_t size;
	if (strstr(getenv("STANDIN_FAULT"), "hang")) alarm(1); // Only a call that never returns gets a deadline.
	DO(info, properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR, sizeof behind, &behind, &size);
	alarm(0);
	printf(!size ? "none" : behind == device ? "ours" : "another");
}

static void print_name(cl_kernel of) {
	char name[32] = "";
	DO(clGetKernelArgInfo, of, 0, CL_KERNEL_ARG_NAME, sizeof name, name, NULL);
	if (*name) printf("%s ", name);
}

static void name_arguments(void) {
	open_session();
	build_kernel();
	print_name(kernel);
	size_t size;
	DO(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
	const unsigned char *binary = malloc(size);
	DO(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
	DO(clReleaseKernel, kernel);
	DO(clReleaseProgram, program);
	program = NEW(clCreateProgramWithBinary, context, 1, &device, &size, &binary, NULL);
	DO(clBuildProgram, program, 1, &device, "-cl-kernel-arg-info", NULL, NULL);
	kernel = NEW(clCreateKernel, program, "add");
	print_name(kernel);
	close_session();
}

void probe(void) {
	WHEN("contexts") create_each_way();
	WHEN("device behind GL") ask_device_behind_gl();
	WHEN("argument names") name_arguments();
	WHEN("type") {
		cl_device_type type;
		DO(clGetDeviceInfo, device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
		printf(type == CL_DEVICE_TYPE_ACCELERATOR ? "accelerator " : "other ");
		DO(clGetDeviceIDs, platform, CL_DEVICE_TYPE_CPU, 0, NULL, &(cl_uint){0});
	}
	WHEN("versions") {
		char of_platform[512], of_device[512];
		DO(clGetPlatformInfo, platform, CL_PLATFORM_VERSION, sizeof of_platform, of_platform, NULL);
		DO(clGetDeviceInfo, device, CL_DEVICE_VERSION, sizeof of_device, of_device, NULL);
		printf("%.10s, %.10s", of_platform, of_device);
	}
}
