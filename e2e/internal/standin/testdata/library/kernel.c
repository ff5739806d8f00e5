// This file remembers each kernel's arguments, because they must be usable when it is launched.
#include "standin.h"
#include <stdio.h>
#include <unistd.h>

cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *err) {
	ENTER_NEW;
	Object *parent;
	TRY_NEW(need(program, PROGRAM, &parent));
	Object *k = track(REAL(clCreateKernel)(program, name, err), KERNEL, parent);
	if (!k) return NULL;
	k->binary = parent->binary;
	k->args = calloc(MAX_ARGS, sizeof *k->args);
	snprintf(k->name, sizeof k->name, "%s", name);
	return k->handle;
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info what, size_t size, void *value, size_t *size_ret) {
	ENTER;
	Object *k;
	TRY(need(kernel, KERNEL, &k));
	if (k->binary && fault("no-binary-arg-names")) return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
	return REAL(clGetKernelArgInfo)(kernel, index, what, size, value, size_ret);
}

// A vector of three takes the room of four.
static cl_int check_size(const Object *k, cl_uint index, size_t size) {
	static const struct {
		const char *type;
		size_t size;
	} vectors[] = {
		{"char3", 4}, {"uchar3", 4}, {"short3", 8}, {"ushort3", 8}, {"half3", 8}, {"int3", 16},
		{"uint3", 16}, {"float3", 16}, {"long3", 32}, {"ulong3", 32}, {"double3", 32},
	};
	char type[256];
	if (REAL(clGetKernelArgInfo)(k->handle, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL)) return CL_SUCCESS;
	for (size_t i = 0; i < COUNT(vectors); i++)
		if (!strcmp(type, vectors[i].type) && size != vectors[i].size)
			return violation(CL_INVALID_ARG_SIZE, "argument-size", "argument %u of %s is a %s, which takes %zu bytes, not %zu", index, k->name, type, vectors[i].size, size);
	return CL_SUCCESS;
}

static bool takes_memory(cl_kernel kernel, cl_uint index) {
	cl_kernel_arg_address_qualifier space = 0;
	REAL(clGetKernelArgInfo)(kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL);
	return space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
	ENTER;
	Object *k;
	TRY(need(kernel, KERNEL, &k));
	if (index >= MAX_ARGS) return CL_INVALID_ARG_INDEX;
	TRY(check_size(k, index, size));
	// Types are not always known, so a value that equals a live handle counts as that object.
	void *handle = NULL;
	if (value && size == sizeof handle) memcpy(&handle, value, size);
	Object *used = find(handle);
	if (handle && takes_memory(kernel, index)) TRY(need(handle, MEMORY, &used));
	if (used) TRY(same_context(k, used));
	TRY(REAL(clSetKernelArg)(kernel, index, size, value));
	k->args[index] = used ? used->id : 0;
	return CL_SUCCESS;
}

static size_t largest_group(size_t own) {
	const char *limit = fault("kernel-groups-stop") ?: fault("groups-stop");
	return limit ? atoi(limit) : own;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, size_t size, void *value, size_t *size_ret) {
	ENTER;
	Object *k;
	TRY(need(kernel, KERNEL, &k));
	TRY(UNLOCKED(REAL(clGetKernelWorkGroupInfo)(kernel, device, what, size, value, size_ret)));
	if (what == CL_KERNEL_WORK_GROUP_SIZE && value) *(size_t *)value = largest_group(*(size_t *)value);
	return CL_SUCCESS;
}

static cl_int check_group(const Object *k, cl_uint dims, const size_t *local) {
	size_t items = 1;
	for (cl_uint i = 0; local && i < dims; i++) items *= local[i];
	if (items > largest_group(items)) return violation(CL_INVALID_WORK_GROUP_SIZE, "group-size", "a group has %zu items", items);
	const char *most = aimed_at("launch-needs", k->name);
	return most && (!local || items > atoi(most + 1)) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims, const size_t *offset, const size_t *global,
	const size_t *local, cl_uint waits, const cl_event *wait, cl_event *event) {
	ENTER;
	Object *q, *k;
	TRY(begin_command(queue, waits, wait, &q));
	TRY(need(kernel, KERNEL, &k));
	TRY(same_context(q, k));
	char call[192];
	snprintf(call, sizeof call, "%s(%s)", __func__, k->name);
	current_call = call;
	for (int i = 0; i < MAX_ARGS; i++) {
		if (!k->args[i]) continue;
		Object *used = find_id(k->args[i]);
		if (!used) return violation(CL_INVALID_KERNEL_ARGS, "dead-object", "argument %d has been released", i);
		TRY(check_usable(q, used));
	}
	TRY(check_group(k, dims, local));
	const char *fatal = aimed_at("lost-after", k->name);
	if (fatal) device_lost = *fatal ? atoi(fatal + 1) : UNKNOWN_ERROR;
	const char *status = aimed_at("watchdog", k->name);
	if (status) {
		note("reset");
		UNLOCKED(sleep(2));
		device_lost = atoi(status + 1);
	}
	return end_command(UNLOCKED(REAL(clEnqueueNDRangeKernel)(queue, kernel, dims, offset, global, local, waits, wait, event)), q, event);
}
