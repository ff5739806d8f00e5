// This makes a GL 4.1 core context on an EGL device. EGL is loaded at run time: a desktop need not have it.
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

enum {
	EGL_NONE = 0x3038,
	EGL_OPENGL_API = 0x30A2,
	EGL_CONTEXT_MAJOR_VERSION = 0x3098,
	EGL_CONTEXT_MINOR_VERSION = 0x30FB,
	EGL_CONTEXT_OPENGL_PROFILE_MASK = 0x30FD,
	EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT = 1,
	EGL_PLATFORM_DEVICE_EXT = 0x313F,
	MAX_DEVICES = 32,
};

void *tandem_egl_address(const char *name) {
	void *library = dlopen("libEGL.so.1", RTLD_NOW);
	void *(*get)(const char *) = library ? dlsym(library, "eglGetProcAddress") : NULL;
	return get ? get(name) : NULL;
}

#define EGL(result, name, ...) ((result (*)(__VA_ARGS__))tandem_egl_address(#name))

static unsigned make_current(void *display, void *context) {
	return EGL(unsigned, eglMakeCurrent, void *, void *, void *, void *)(display, NULL, NULL, context);
}

// This returns why it failed, or NULL. Drivers list their GPUs before their software device.
const char *tandem_egl_open(uintptr_t *display_out, uintptr_t *context_out) {
	if (!tandem_egl_address("eglQueryDevicesEXT")) return "EGL is not installed";
	void *devices[MAX_DEVICES];
	int count = 0;
	EGL(unsigned, eglQueryDevicesEXT, int, void **, int *)(MAX_DEVICES, devices, &count);
	const int attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 1,
	                          EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
	for (int i = 0; i < count; i++) {
		void *display = EGL(void *, eglGetPlatformDisplayEXT, unsigned, void *, const int *)(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
		if (!display || !EGL(unsigned, eglInitialize, void *, int *, int *)(display, NULL, NULL)) continue;
		EGL(unsigned, eglBindAPI, unsigned)(EGL_OPENGL_API);
		void *context = EGL(void *, eglCreateContext, void *, void *, void *, const int *)(display, NULL, NULL, attributes);
		if (context && make_current(display, context)) {
			*display_out = (uintptr_t)display;
			*context_out = (uintptr_t)context;
			return NULL;
		}
		EGL(unsigned, eglTerminate, void *)(display);
	}
	return count ? "no EGL device has OpenGL 4.1" : "EGL has no device";
}

// The display stays initialised: it belongs to the process, and other contexts may be on it.
void tandem_egl_close(uintptr_t display, uintptr_t context) {
	make_current((void *)display, NULL);
	EGL(unsigned, eglDestroyContext, void *, void *)((void *)display, (void *)context);
}
