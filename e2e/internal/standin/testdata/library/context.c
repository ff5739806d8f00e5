// This file creates contexts, with and without GL.
#include "standin.h"

typedef struct {
	cl_platform_id platform;
	bool shares, apple;
	cl_context_properties rest[16]; // The real driver gets only these.
} Properties;

#define APPLE_SHARE_GROUP 0x10000000
#define APPLE_CURRENT_VIRTUAL_SCREEN 0x10000002

static cl_int parse(const cl_context_properties *list, Properties *p) {
	cl_context_properties gl = 0, glx = 0, egl = 0;
	*p = (Properties){0};
	for (size_t n = 0; list && list[0]; list += 2) {
		if (list[0] == CL_CONTEXT_PLATFORM) p->platform = (cl_platform_id)list[1];
		cl_context_properties *handle = list[0] == CL_GL_CONTEXT_KHR ? &gl : list[0] == CL_GLX_DISPLAY_KHR ? &glx : list[0] == CL_EGL_DISPLAY_KHR ? &egl : NULL;
		if (list[0] == APPLE_SHARE_GROUP && fault("apple")) {
			p->apple = true;
		} else if (handle) {
			*handle = list[1];
			p->shares = true;
		} else if (n + 2 < COUNT(p->rest)) {
			p->rest[n++] = list[0];
			p->rest[n++] = list[1];
		} else {
			return CL_INVALID_PROPERTY;
		}
	}
	if (invented(p->platform)) return CL_INVALID_PLATFORM;
	return p->shares ? check_handles(gl, glx, egl) : CL_SUCCESS;
}

cl_int clGetGLContextInfoKHR(const cl_context_properties *list, cl_gl_context_info what, size_t size, void *value, size_t *size_ret) {
	ENTER;
	Properties p;
	TRY(parse(list, &p));
	if (!p.shares) return check_handles(0, 0, 0);
	if (what != CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR && what != CL_DEVICES_FOR_GL_CONTEXT_KHR) return CL_INVALID_VALUE;
	TRY(atoi(fault("gl-on-other-gpu") ?: "0"));
	cl_device_id device = NULL;
	bool none = fault("gl-on-other-gpu") || REAL(clGetDeviceIDs)(p.platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
	return answer(&device, none ? 0 : sizeof device, size, value, size_ret);
}

// The last device is the one that draws, so that taking the first is a mistake.
__attribute__((visibility("default"))) cl_int clGetGLContextInfoAPPLE(cl_context context, void *gl, cl_uint what, size_t size, void *value, size_t *size_ret) {
	ENTER;
	Object *o;
	TRY(need(context, CONTEXT, &o));
	if (!fault("apple") || !gl || what != APPLE_CURRENT_VIRTUAL_SCREEN) return CL_INVALID_VALUE;
	cl_device_id devices[8];
	size_t bytes;
	TRY(REAL(clGetContextInfo)(context, CL_CONTEXT_DEVICES, sizeof devices, devices, &bytes));
	return answer(&devices[bytes / sizeof *devices - 1], sizeof *devices, size, value, size_ret);
}

static cl_int prepare(const cl_context_properties *list, Properties *p) {
	TRY(parse(list, p));
	if (p->shares && fault("shared-context-crashes")) crash();
	return p->shares && fault("gl-on-other-gpu") ? CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR : CL_SUCCESS;
}

static cl_context adopt(cl_context context, bool shares) {
	Object *o = track(context, CONTEXT, NULL);
	if (!o) return NULL;
	note("context-created %lu %s", o->id, shares ? "shared" : "plain");
	if (shares) {
		o->group = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
		watch_gl();
		own_first_context();
	}
	return context;
}

typedef void(CL_CALLBACK *Notify)(const char *, const void *, size_t, void *);

cl_context clCreateContext(const cl_context_properties *list, cl_uint n, const cl_device_id *devices, Notify notify, void *data, cl_int *err) {
	ENTER_NEW;
	Properties p;
	TRY_NEW(prepare(list, &p));
	if (p.apple) { // The share group brings all its GPUs, and none may be listed.
		TRY_NEW(n ? CL_INVALID_DEVICE : CL_SUCCESS);
		return adopt(REAL(clCreateContextFromType)(NULL, CL_DEVICE_TYPE_ALL, notify, data, err), false);
	}
	if (fault("create-context-crashes") || (p.shares && fault("create-shared-context-crashes"))) crash();
	if (fault("create-context-fails") || (p.shares && fault("create-shared-context-fails"))) TRY_NEW(CL_INVALID_OPERATION);
	return adopt(REAL(clCreateContext)(p.rest[0] ? p.rest : NULL, n, devices, notify, data, err), p.shares);
}

cl_context clCreateContextFromType(const cl_context_properties *list, cl_device_type type, Notify notify, void *data, cl_int *err) {
	ENTER_NEW;
	Properties p;
	TRY_NEW(prepare(list, &p));
	// PoCL returns a dummy context beside its error when it has no such device.
	TRY_NEW(REAL(clGetDeviceIDs)(p.platform, real_type(type), 0, NULL, &(cl_uint){0}));
	return adopt(REAL(clCreateContextFromType)(p.rest[0] ? p.rest : NULL, real_type(type), notify, data, err), p.shares);
}

// Leaks are counted here because a Go program runs no exit handlers.
cl_int check_context_release(Object *context) {
	cl_int status = CL_SUCCESS;
	note("context-released %lu", context->id);
	for (Kind kind = QUEUE; kind <= EVENT; kind++) {
		int n = count(context->id, kind);
		if (n) status = violation(CL_INVALID_OPERATION, "leak", "context %lu still has %d of kind %s", context->id, n, kind_names[kind]);
	}
	if (group_is_current(context)) {
		glDeleteSync(context->group);
	} else if (context->group) {
		status = violation(CL_INVALID_OPERATION, "teardown-order", "no GL context of the share group is current");
		if (fault("late-release-crashes")) crash();
	}
	return status;
}
