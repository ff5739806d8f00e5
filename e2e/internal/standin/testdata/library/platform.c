// This file lists the real platforms and devices. A fault may disguise them, or put an invented platform first.
#include "standin.h"

static char empty, broken; // Their addresses are the handles of the invented platforms.

bool invented(cl_platform_id platform) { return (char *)platform == &empty || (char *)platform == &broken; }

// This returns the type that every device claims to be, or 0 if each reports its own.
static cl_device_type disguise(void) {
	if (fault("accelerator")) return CL_DEVICE_TYPE_ACCELERATOR;
	return fault("gl-on-other-gpu") || fault("gpu") || fault("integrated-gpu") || fault("nvidia") || fault("apple") ? CL_DEVICE_TYPE_GPU : 0;
}

// This returns the type to ask the real driver for.
cl_device_type real_type(cl_device_type type) {
	if (!disguise()) return type;
	return type & (disguise() | CL_DEVICE_TYPE_DEFAULT) ? CL_DEVICE_TYPE_ALL : CL_DEVICE_TYPE_CUSTOM;
}

static cl_int text(const char *s, size_t size, void *value, size_t *size_ret) { return answer(s, strlen(s) + 1, size, value, size_ret); }

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *total) {
	ENTER;
	cl_platform_id all[32];
	cl_uint n = 0, found = 0;
	if (fault("broken-platform-first")) all[n++] = (cl_platform_id)&broken;
	if (fault("empty-platform-first")) all[n++] = (cl_platform_id)&empty;
	cl_int status = REAL(clGetPlatformIDs)(COUNT(all) - n, all + n, &found);
	if (status && !n) return status;
	n += found;
	for (cl_uint i = 0; platforms && i < n && i < room && i < COUNT(all); i++) platforms[i] = all[i];
	if (total) *total = n;
	return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info what, size_t size, void *value, size_t *size_ret) {
	ENTER;
	if (what == CL_PLATFORM_VERSION && fault("opencl-1.1")) return text("OpenCL 1.1 stand-in", size, value, size_ret);
	if (!invented(platform)) return REAL(clGetPlatformInfo)(platform, what, size, value, size_ret);
	switch (what) {
	case CL_PLATFORM_NAME: return text((char *)platform == &empty ? "Empty stand-in" : "Broken stand-in", size, value, size_ret);
	case CL_PLATFORM_VENDOR: return text("Tandem's tests", size, value, size_ret);
	case CL_PLATFORM_PROFILE: return text("FULL_PROFILE", size, value, size_ret);
	case CL_PLATFORM_VERSION: return text("OpenCL 1.2 stand-in", size, value, size_ret);
	case CL_PLATFORM_EXTENSIONS: return text("cl_khr_icd", size, value, size_ret);
	}
	return CL_INVALID_VALUE;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices, cl_uint *total) {
	ENTER;
	if (invented(platform)) return (char *)platform == &empty ? CL_DEVICE_NOT_FOUND : CL_OUT_OF_HOST_MEMORY;
	return REAL(clGetDeviceIDs)(platform, real_type(type), room, devices, total);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t size, void *value, size_t *size_ret) {
	ENTER;
	cl_device_type type = disguise();
	if (what == CL_DEVICE_TYPE && type) return answer(&type, sizeof type, size, value, size_ret);
	if (what == CL_DEVICE_VERSION && fault("opencl-1.1")) return text("OpenCL 1.1 stand-in", size, value, size_ret);
	cl_bool unified = fault("integrated-gpu") != NULL, timeout = CL_FALSE;
	if (what == CL_DEVICE_HOST_UNIFIED_MEMORY && type) return answer(&unified, sizeof unified, size, value, size_ret);
	if (what == CL_DEVICE_VENDOR && fault("nvidia")) return text("NVIDIA Corporation", size, value, size_ret);
	cl_uint capability = 9;
	if (what == CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV && fault("hopper")) return answer(&capability, sizeof capability, size, value, size_ret);
	if (what == CL_DEVICE_EXTENSIONS && (fault("no-watchdog") || fault("hopper"))) return text("cl_nv_device_attribute_query", size, value, size_ret);
	if (what == CL_DEVICE_EXTENSIONS && fault("no-doubles")) return text("cl_khr_byte_addressable_store", size, value, size_ret);
	if (what == CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV && (fault("no-watchdog") || fault("hopper"))) return answer(&timeout, sizeof timeout, size, value, size_ret);
	size_t group = atoi(fault("groups-stop") ?: "0"), sides[3] = {group, group, group};
	if (what == CL_DEVICE_MAX_WORK_GROUP_SIZE && group) return answer(&group, sizeof group, size, value, size_ret);
	if (what == CL_DEVICE_MAX_WORK_ITEM_SIZES && group) return answer(sides, sizeof sides, size, value, size_ret);
	return REAL(clGetDeviceInfo)(device, what, size, value, size_ret);
}

// The real driver's extensions stay hidden, because calls to them would go unchecked.
void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
	if (inject(__func__) || invented(platform)) return NULL;
	return strcmp(name, "clGetGLContextInfoKHR") ? NULL : clGetGLContextInfoKHR;
}
