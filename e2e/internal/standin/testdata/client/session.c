// These are the steps of a correct program, from which the scenarios are made.
#include "client.h"
#include <stdlib.h>

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_program program;
cl_kernel kernel;
cl_mem shared[OBJECTS];
GLuint names[OBJECTS];

void find_device(void) {
	cl_platform_id all[8];
	cl_uint n = 0;
	DO(clGetPlatformIDs, 8, all, &n);
	for (cl_uint i = 0; i < n && !device; i++) DO(clGetDeviceIDs, platform = all[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
	if (!device) exit(0);
	properties[1] = (cl_context_properties)platform;
}

void open_session(void) {
	context = NEW(clCreateContext, properties, 1, &device, NULL, NULL);
	queue = NEW(clCreateCommandQueue, context, device, 0);
	names[BUFFER] = new_buffer();
	names[FLAT] = new_texture(GL_TEXTURE_2D, GL_RGBA8);
	names[VOLUME] = new_texture(GL_TEXTURE_3D, GL_RGBA8UI);
	glFinish();
	shared[FLAT] = NEW(clCreateFromGLTexture, context, CL_MEM_READ_WRITE, GL_TEXTURE_2D, 0, names[FLAT]);
	shared[VOLUME] = NEW(clCreateFromGLTexture, context, CL_MEM_READ_WRITE, GL_TEXTURE_3D, 0, names[VOLUME]);
	shared[BUFFER] = NEW(clCreateFromGLBuffer, context, CL_MEM_READ_WRITE, names[BUFFER]);
}

void build_kernel(void) {
	const char *source = "kernel void add(global uint *words, float3 by) { words[get_global_id(0)] += (uint)by.z; }";
	program = NEW(clCreateProgramWithSource, context, 1, &source, NULL);
	DO(clBuildProgram, program, 1, &device, "-cl-kernel-arg-info", NULL, NULL);
	kernel = NEW(clCreateKernel, program, "add");
	DO(clSetKernelArg, kernel, 0, sizeof(cl_mem), &shared[BUFFER]);
	DO(clSetKernelArg, kernel, 1, sizeof(cl_float3), &(cl_float3){.z = 1});
}

void close_session(void) {
	WHEN("queue before objects") DO(clReleaseCommandQueue, queue);
	if (kernel) DO(clReleaseKernel, kernel);
	if (program) DO(clReleaseProgram, program);
	for (int i = 0; i < OBJECTS; i++)
		if (shared[i]) DO(clReleaseMemObject, shared[i]);
	if (!is("queue before objects") && !is("context before queue")) DO(clReleaseCommandQueue, queue);
	WHEN("GL detached first") make_current(NONE);
	if (!is("context never released")) DO(clReleaseContext, context);
	WHEN("context before queue") DO(clReleaseCommandQueue, queue);
}

void acquire(void) { DO(clEnqueueAcquireGLObjects, queue, OBJECTS, shared, NO_EVENTS); }
void release(void) { DO(clEnqueueReleaseGLObjects, queue, OBJECTS, shared, NO_EVENTS); }
void launch(void) { DO(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &(size_t){WORDS}, NULL, NO_EVENTS); }
void fill(void) { DO(clEnqueueFillBuffer, queue, shared[BUFFER], &(cl_uint){7}, 4, 0, 4 * WORDS, NO_EVENTS); }

// This prints the last word of each object, as GL sees it.
void show(void) {
	GLuint buffer[WORDS] = {0}, flat[WORDS] = {0}, volume[WORDS] = {0};
	glGetNamedBufferSubData(names[BUFFER], 0, sizeof buffer, buffer);
	glGetTextureImage(names[FLAT], 0, GL_RGBA, GL_UNSIGNED_BYTE, sizeof flat, flat);
	glGetTextureImage(names[VOLUME], 0, GL_RGBA_INTEGER, GL_UNSIGNED_BYTE, sizeof volume, volume);
	printf("%u,%u,%u ", buffer[WORDS - 1], flat[SIDE * SIDE - 1], volume[WORDS - 1]);
	report("glGetError", glGetError());
}
