// This file loads the real driver, and holds the lock that every entry point takes.
#include "standin.h"
#include <dlfcn.h>
#include <stdio.h>

__thread const char *current_call;

static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static void *loader;

__attribute__((constructor)) static void load(void) { loader = dlopen("libOpenCL.so.1", RTLD_NOW); }

void *real(const char *name) {
	void *function = loader ? dlsym(loader, name) : NULL;
	if (!function) {
		fprintf(stderr, "stand-in: libOpenCL.so.1 is missing, or has no %s\n", name);
		abort();
	}
	return function;
}

void lock(void) { pthread_mutex_lock(&mutex); }
void unlock(void) { pthread_mutex_unlock(&mutex); }
void end_scope(int *scope) { unlock(); }

// This replies to a clGet...Info query.
cl_int answer(const void *data, size_t bytes, size_t size, void *value, size_t *size_ret) {
	if (value && size < bytes) return CL_INVALID_VALUE;
	if (value) memcpy(value, data, bytes);
	if (size_ret) *size_ret = bytes;
	return CL_SUCCESS;
}
