// The real driver answers these calls unchanged, once their first handle is known to be live.
#include "standin.h"

#define LIST(...) __VA_ARGS__

#define FORWARD(name, type, KIND, params, args) \
	cl_int name(type handle LIST params) { \
		ENTER; \
		Object *o; \
		TRY(need(handle, KIND, &o)); \
		return UNLOCKED(REAL(name)(handle LIST args)); \
	}

#define INFO cl_uint what, size_t size, void *value, size_t *size_ret
#define QUERY(name, type, KIND) FORWARD(name, type, KIND, (, INFO), (, what, size, value, size_ret))
#define DEVICE_QUERY(name, type, KIND) FORWARD(name, type, KIND, (, cl_device_id device, INFO), (, device, what, size, value, size_ret))

QUERY(clGetContextInfo, cl_context, CONTEXT)
QUERY(clGetCommandQueueInfo, cl_command_queue, QUEUE)
QUERY(clGetImageInfo, cl_mem, MEMORY)
QUERY(clGetKernelInfo, cl_kernel, KERNEL)
QUERY(clGetEventInfo, cl_event, EVENT)
QUERY(clGetEventProfilingInfo, cl_event, EVENT)
DEVICE_QUERY(clGetProgramBuildInfo, cl_program, PROGRAM)
FORWARD(clFlush, cl_command_queue, QUEUE, (), ())
FORWARD(clGetSupportedImageFormats, cl_context, CONTEXT,
	(, cl_mem_flags flags, cl_mem_object_type type, cl_uint room, cl_image_format *formats, cl_uint *total), (, flags, type, room, formats, total))
FORWARD(clBuildProgram, cl_program, PROGRAM,
	(, cl_uint n, const cl_device_id *devices, const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *data), (, n, devices, options, notify, data))

cl_int clWaitForEvents(cl_uint n, const cl_event *events) {
	ENTER;
	Object *o;
	for (cl_uint i = 0; i < n; i++) TRY(need(events[i], EVENT, &o));
	return UNLOCKED(REAL(clWaitForEvents)(n, events));
}

#define CREATE(type, name, KIND, params, args, then) \
	type name(cl_context context, LIST params, cl_int *err) { \
		ENTER_NEW; \
		Object *parent; \
		TRY_NEW(need(context, CONTEXT, &parent)); \
		Object *o = track(REAL(name)(context, LIST args, err), KIND, parent); \
		if (!o) return NULL; \
		then; \
		return o->handle; \
	}

CREATE(cl_command_queue, clCreateCommandQueue, QUEUE, (cl_device_id device, cl_command_queue_properties how), (device, how), parent->had_queue = true)
CREATE(cl_mem, clCreateBuffer, MEMORY, (cl_mem_flags flags, size_t size, void *host), (flags, size, host), )
CREATE(cl_mem, clCreateImage, MEMORY, (cl_mem_flags flags, const cl_image_format *format, const cl_image_desc *shape, void *host), (flags, format, shape, host), )
CREATE(cl_sampler, clCreateSampler, SAMPLER, (cl_bool normalized, cl_addressing_mode address, cl_filter_mode filter), (normalized, address, filter), )
CREATE(cl_program, clCreateProgramWithBinary, PROGRAM,
	(cl_uint n, const cl_device_id *devices, const size_t *sizes, const unsigned char **binaries, cl_int *statuses), (n, devices, sizes, binaries, statuses), o->binary = true)

cl_mem clCreateSubBuffer(cl_mem handle, cl_mem_flags flags, cl_buffer_create_type type, const void *region, cl_int *err) {
	ENTER_NEW;
	Object *whole;
	TRY_NEW(need(handle, MEMORY, &whole));
	if (whole->share) abort(); // NVIDIA's driver crashes here.
	Object *part = track(REAL(clCreateSubBuffer)(handle, flags, type, region, err), MEMORY, whole);
	return part ? part->handle : NULL;
}

cl_int clGetProgramInfo(cl_program program, INFO) {
	ENTER;
	Object *o;
	TRY(need(program, PROGRAM, &o));
	size_t kernels = 1;
	if (what == CL_PROGRAM_KERNEL_NAMES && fault("nvidia")) REAL(clGetProgramInfo)(program, CL_PROGRAM_NUM_KERNELS, sizeof kernels, &kernels, NULL);
	if (kernels == 0) abort(); // NVIDIA's driver crashes here.
	return UNLOCKED(REAL(clGetProgramInfo)(program, what, size, value, size_ret));
}
