// This file checks which GL context is current.
#include "standin.h"
#include <EGL/egl.h>
#include <GL/glx.h>

static cl_int compare(const char *what, cl_context_properties given, void *current) {
	if (current && (void *)given == current) return CL_SUCCESS;
	bool cut = current && (uint32_t)given == (uint32_t)(uintptr_t)current;
	return violation(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "wrong-handle", "the %s is %p, but the current one is %p%s",
		what, (void *)given, current, cut ? ": it was cut to 32 bits" : "");
}

// Handles are only compared, never followed, so a bad one is reported instead of crashing.
cl_int check_handles(cl_context_properties context, cl_context_properties glx_display, cl_context_properties egl_display) {
	if (!glx_display == !egl_display)
		return violation(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "wrong-handle", "the properties must name one display, GLX or EGL");
	if (glx_display) return compare("GLX context", context, glXGetCurrentContext()) ?: compare("GLX display", glx_display, glXGetCurrentDisplay());
	return compare("EGL context", context, eglGetCurrentContext()) ?: compare("EGL display", egl_display, eglGetCurrentDisplay());
}

bool group_is_current(const Object *context) {
	return context && context->group && (glXGetCurrentContext() || eglGetCurrentContext()) && glIsSync(context->group);
}
